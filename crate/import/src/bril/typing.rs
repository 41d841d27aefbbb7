//! What each operation takes and gives, and the types of destinations that state none.

use rustc_hash::FxHashMap;

use super::Read;
use super::program::{Function, Instruction, Literal, Type};

pub type Functions<'p> = FxHashMap<&'p str, &'p Function<'p>>;

/// An operation that is one opcode of the IR.
pub struct Arithmetic {
    pub opcode: &'static str,
    /// The IR has no `>`: it is `<` with the operands swapped.
    pub swaps: bool,
    pub operands: &'static [Type],
    pub result: Type,
}

pub fn arithmetic(op: &str) -> Option<Arithmetic> {
    let (int, float, bool) = (Type::INT, Type::FLOAT, Type::BOOL);
    let (ints, floats, bools) = (&[Type::INT; 2], &[Type::FLOAT; 2], &[Type::BOOL; 2]);
    let (opcode, operands, result): (_, &'static [Type], _) = match op {
        "add" => ("iadd", ints, int),
        "sub" => ("isub", ints, int),
        "mul" => ("imul", ints, int),
        "eq" => ("ieq", ints, bool),
        "lt" | "gt" => ("ilt", ints, bool),
        "ge" | "le" => ("ige", ints, bool),
        "and" => ("iand", bools, bool),
        "or" => ("ior", bools, bool),
        "not" => ("inot", &[Type::BOOL], bool),
        "fadd" => ("fadd", floats, float),
        "fsub" => ("fsub", floats, float),
        "fmul" => ("fmul", floats, float),
        "fdiv" => ("fdiv", floats, float),
        "feq" => ("feq", floats, bool),
        "flt" | "fgt" => ("flt", floats, bool),
        "fge" | "fle" => ("fge", floats, bool),
        "float2bits" => ("mov", &[Type::FLOAT], int),
        "bits2float" => ("mov", &[Type::INT], float),
        _ => return None,
    };
    Some(Arithmetic { opcode, swaps: matches!(op, "gt" | "le" | "fgt" | "fle"), operands, result })
}

/// Checks that the operation exists, and has as many arguments and labels as it should.
pub fn check_shape(instruction: &Instruction, functions: &Functions) -> Read {
    let Instruction { op, arguments, labels, at, .. } = instruction;
    let (wanted_arguments, wanted_labels, gives) = match *op {
        Instruction::LABEL | "jmp" => (0, 1, Some(false)),
        "br" => (1, 2, Some(false)),
        "ret" => (arguments.len().min(1), 0, Some(false)),
        "nop" => (0, 0, Some(false)),
        "print" => (arguments.len(), 0, Some(false)),
        "free" => (1, 0, Some(false)),
        "store" | "set" => (2, 0, Some(false)),
        "const" | "get" | "undef" => (0, 0, Some(true)),
        "id" | "alloc" | "load" => (1, 0, Some(true)),
        "div" | "ptradd" => (2, 0, Some(true)),
        "phi" => (arguments.len(), arguments.len(), Some(true)),
        "call" => {
            let callee = callee(instruction, functions)?;
            (callee.parameters.len(), 0, callee.result.is_none().then_some(false))
        }
        _ if let Some(known) = arithmetic(op) => (known.operands.len(), 0, Some(true)),
        _ => {
            return at
                .fail(format!("`{op}` is not in Bril's core, float, memory or SSA operations"));
        }
    };
    let counts = [("argument", wanted_arguments, arguments), ("label", wanted_labels, labels)];
    for (noun, wanted, given) in counts {
        if wanted != given.len() {
            let plural = if wanted == 1 { "" } else { "s" };
            return at
                .fail(format!("`{op}` takes {wanted} {noun}{plural} here, not {}", given.len()));
        }
    }
    match (gives, instruction.destination) {
        (Some(true), None) => at.fail(format!("`{op}` gives a value, so it needs a destination")),
        (Some(false), Some(name)) => at.fail(format!("this `{op}` gives no value for `{name}`")),
        _ => Ok(()),
    }
}

pub fn callee<'p>(call: &Instruction, functions: &Functions<'p>) -> Read<&'p Function<'p>> {
    match call.functions[..] {
        [name] if let Some(callee) = functions.get(name) => Ok(callee),
        [name] => call.at.fail(format!("there is no function @{name}")),
        _ => call.at.fail("a call names one function, as in `call @f x`"),
    }
}

/// The type of each variable, as far as the text has been followed.
pub struct Types<'p> {
    functions: &'p Functions<'p>,
    variables: FxHashMap<&'p str, Type>,
    /// What `set` has put in each shadow variable.
    shadows: FxHashMap<&'p str, Type>,
}

impl<'p> Types<'p> {
    /// Starts with what the whole function says, since a loop can use what is assigned further down.
    pub fn new(function: &'p Function<'p>, functions: &'p Functions<'p>) -> Self {
        let variables = function.parameters.iter().copied().collect();
        let mut types = Self { functions, variables, shadows: FxHashMap::default() };
        for instruction in function.body.iter().chain(function.body.iter().rev()) {
            types.follow(instruction);
        }
        types.variables.extend(function.parameters.iter().copied());
        types
    }

    pub fn of(&self, variable: &str) -> Option<Type> {
        self.variables.get(variable).copied()
    }

    pub fn follow(&mut self, instruction: &Instruction<'p>) {
        match (instruction.op, &instruction.arguments[..]) {
            ("set", &[shadow, source]) => {
                self.shadows.extend(self.of(source).map(|ty| (shadow, ty)))
            }
            _ => self.variables.extend(instruction.destination.zip(self.result(instruction))),
        }
    }

    pub fn result(&self, instruction: &Instruction) -> Option<Type> {
        let argument = || instruction.arguments.iter().find_map(|name| self.of(name));
        instruction.ty.or_else(|| match (instruction.op, instruction.literal) {
            (_, Some(Literal::Int(_))) | ("div", _) => Some(Type::INT),
            (_, Some(Literal::Float(_))) => Some(Type::FLOAT),
            (_, Some(Literal::Bool(_))) => Some(Type::BOOL),
            ("id" | "phi" | "ptradd", _) => argument(),
            ("load", _) => {
                argument().map(|ty| Type { pointers: ty.pointers.saturating_sub(1), ..ty })
            }
            ("alloc", _) => Some(Type { pointers: 1, ..Type::INT }),
            ("call", _) => callee(instruction, self.functions).ok()?.result,
            ("get", _) => self.shadows.get(instruction.destination?).copied(),
            ("undef", _) => self.of(instruction.destination?).or(Some(Type::INT)),
            (op, _) => Some(arithmetic(op)?.result),
        })
    }
}
