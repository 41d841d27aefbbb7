//! A shader: its header, its variables and its functions.

use super::{Function, Local, Scalar, Size, Type};

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The `key: value` lines, as they came.
    pub header: Vec<String>,
    pub globals: Vec<Variable>,
    /// Functions that have no body here.
    pub declarations: Vec<Declaration>,
    pub functions: Vec<Function>,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    /// What follows the name in `decl_function`, such as `(2 params)`.
    pub signature: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Var {
    Local(Local),
    Global(u32),
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    /// `function_temp`, `shader_in`, `ssbo` and so on.
    pub mode: String,
    /// All that Mesa printed between `decl_var` and the type, if it came from Mesa.
    pub qualifiers: Option<String>,
    /// The text in parentheses after the name.
    pub location: Option<String>,
    /// The text after `=`.
    pub initializer: Option<String>,
}

impl Module {
    /// The index of the function where a run starts.
    pub fn entry(&self) -> usize {
        let marked = self.functions.iter().position(Function::is_entry_point);
        marked.or_else(|| self.function_named("main")).unwrap_or(0)
    }

    pub fn function_named(&self, name: &str) -> Option<usize> {
        self.functions.iter().position(|func| func.name == name)
    }

    pub fn header_value(&self, key: &str) -> Option<&str> {
        self.header.iter().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix(':')?.trim()))
    }

    pub fn variable<'a>(&'a self, func: &'a Function, var: Var) -> &'a Variable {
        match var {
            Var::Local(local) => &func.locals[local],
            Var::Global(index) => &self.globals[index as usize],
        }
    }
}

impl Variable {
    pub const LOCAL: &str = "function_temp";
    pub const PRIVATE: &str = "shader_temp";

    pub fn new(name: impl Into<String>, ty: Type, mode: &str) -> Self {
        let (name, mode) = (name.into(), mode.to_owned());
        Self { name, ty, mode, qualifiers: None, location: None, initializer: None }
    }

    /// The first value of the scalar or vector that `indices` lead to, if the initializer says.
    pub fn initial_value(&self, indices: &[u64]) -> Option<Vec<u64>> {
        let (mut text, mut ty) = (self.initializer.as_deref()?.trim(), self.ty.clone());
        for &index in indices {
            ty = ty.element()?;
            if text != "null" {
                text = braced_items(text).nth(index as usize)?;
            }
        }
        let (scalar, size) = ty.as_vector()?;
        if text == "null" {
            return Some(vec![0; size.width.into()]);
        }
        let components = braced_items(text).map(|item| initial_component(item, scalar, size));
        components.collect::<Option<Vec<_>>>().filter(|all| all.len() == usize::from(size.width))
    }
}

/// The comma-separated items of `{ a, { b, c } }`, or the one item of a text without braces.
fn braced_items(text: &str) -> impl Iterator<Item = &str> {
    let inner = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(text);
    let mut depth = 0;
    let at_top_level_comma = move |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    };
    inner.split(at_top_level_comma).map(str::trim)
}

fn initial_component(text: &str, scalar: Scalar, size: Size) -> Option<u64> {
    match (text.strip_prefix("0x"), scalar) {
        (Some(hex), _) => u64::from_str_radix(hex, 16).ok(),
        (_, Scalar::Bool) => text.parse::<bool>().ok().map(u64::from),
        (_, Scalar::Float) => Some(crate::opcode::float_bits(text.parse().ok()?, size.bits)),
        _ => Some(text.parse::<i128>().ok()? as u64 & size.mask()),
    }
}
