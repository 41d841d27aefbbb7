//! The functions that stand in for opcodes which GLSL has no operator or built-in for.

use crate::expression::Expression;
use crate::literal::int;
use crate::names::HELPER_PREFIX;
use crate::types::Vector;

const PARAMETERS: [&str; 4] = ["a", "b", "c", "d"];

#[derive(Default)]
pub struct Helpers {
    /// Each before its first use.
    pub definitions: Vec<String>,
}

impl Helpers {
    /// `body` is for scalars. Vectors get an overload that applies it to each component.
    pub fn call(
        &mut self,
        name: &str,
        body: &str,
        arguments: &[Expression],
        ty: Vector,
    ) -> Expression {
        let name = format!("{HELPER_PREFIX}{name}");
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty).collect();
        let scalars: Vec<_> = types.iter().map(|ty| ty.with_width(1)).collect();
        let body = body.replace("$T", &scalars[0].to_string());
        self.define(&name, &scalars, ty.with_width(1), &body);

        if ty.size.width > 1 {
            let mut calls = Vec::new();
            for letter in "xyzw".chars().take(ty.size.width.into()) {
                let parameters = PARAMETERS.iter().take(types.len());
                let components: Vec<_> =
                    parameters.map(|name| format!("{name}.{letter}")).collect();
                calls.push(format!("{name}({})", components.join(", ")));
            }
            self.define(&name, &types, ty, &format!("return {ty}({});", calls.join(", ")));
        }
        Expression::call(&name, arguments, ty)
    }

    /// The number, hidden from the compiler's check of constant indices.
    pub fn unchecked_index(&mut self, number: i64) -> Expression {
        self.call("index", "return a;", &[int(number)], Vector::INT)
    }

    fn define(&mut self, name: &str, parameters: &[Vector], result: Vector, body: &str) {
        let parameters = parameters.iter().zip(PARAMETERS);
        let parameters: Vec<_> = parameters.map(|(ty, name)| format!("{ty} {name}")).collect();
        let body = body.replace('\n', "\n    ");
        let definition = format!("{result} {name}({}) {{\n    {body}\n}}\n", parameters.join(", "));
        if !self.definitions.contains(&definition) {
            self.definitions.push(definition);
        }
    }
}
