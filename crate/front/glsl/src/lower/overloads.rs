//! Picks the overload that a call means: section 6.1.1 of GLSL 4.60.

use std::rc::Rc;

use phiscope_front_shader::types::Type;

use super::Lowering;
use crate::built_ins::{Direction, Signature};
use crate::types::spelled;

pub enum Resolution {
    /// With its position among the candidates.
    Best(usize),
    NoneFits,
    Ambiguous,
}

impl Lowering<'_> {
    /// One wins if it converts no argument further than any other does. Of equals, the first wins.
    pub fn resolve(&self, candidates: &[&Signature], arguments: &[Rc<Type>]) -> Resolution {
        let mut fitting = Vec::new();
        for (position, candidate) in candidates.iter().enumerate() {
            if let Some(distances) = self.distances(candidate, arguments) {
                fitting.push((position, distances));
            }
        }
        let nearest = fitting.iter().min_by_key(|(_, distances)| total(distances));
        let Some((position, best)) = nearest else { return Resolution::NoneFits };
        let is_beaten = |other: &[u8]| best.iter().zip(other).all(|(own, other)| own <= other);
        match fitting.iter().all(|(_, other)| is_beaten(other)) {
            true => Resolution::Best(*position),
            false => Resolution::Ambiguous,
        }
    }

    fn distances(&self, candidate: &Signature, arguments: &[Rc<Type>]) -> Option<Vec<u8>> {
        if candidate.parameters.len() != arguments.len() {
            return None;
        }
        let mut distances = Vec::new();
        for (parameter, argument) in candidate.parameters.iter().zip(arguments) {
            distances.push(match parameter.direction {
                Direction::In => self.conversion_distance(argument, &parameter.ty)?,
                Direction::Out => self.conversion_distance(&parameter.ty, argument)?,
                Direction::InOut | Direction::Memory if parameter.ty.name == argument.name => 0,
                Direction::InOut | Direction::Memory => return None,
            });
        }
        Some(distances)
    }
}

fn total(distances: &[u8]) -> usize {
    distances.iter().map(|&distance| usize::from(distance)).sum()
}

pub fn no_match(name: &str, candidates: &[&Signature], arguments: &[Rc<Type>]) -> String {
    let given = type_list(arguments.iter());
    match candidates {
        [only] => {
            let wanted = type_list(only.parameters.iter().map(|parameter| &parameter.ty));
            format!("`{name}` takes `{wanted}`, and is given `{given}`")
        }
        _ => format!("no overload of `{name}` takes `{given}`"),
    }
}

pub fn type_list<'a>(types: impl Iterator<Item = &'a Rc<Type>>) -> String {
    let names: Vec<_> = types.map(|ty| spelled(&ty.name)).collect();
    format!("({})", names.join(", "))
}
