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
    const INTS: &[Type] = &[Type::INT; 2];
    const FLOATS: &[Type] = &[Type::FLOAT; 2];
    const BOOLS: &[Type] = &[Type::BOOL; 2];
    const CHARS: &[Type] = &[Type::CHAR; 2];
    let (opcode, operands, result): (_, &'static [Type], _) = match op {
        "add" => ("iadd", INTS, Type::INT),
        "sub" => ("isub", INTS, Type::INT),
        "mul" => ("imul", INTS, Type::INT),
        "eq" => ("ieq", INTS, Type::BOOL),
        "lt" | "gt" => ("ilt", INTS, Type::BOOL),
        "ge" | "le" => ("ige", INTS, Type::BOOL),
        "and" => ("iand", BOOLS, Type::BOOL),
        "or" => ("ior", BOOLS, Type::BOOL),
        "not" => ("inot", &[Type::BOOL], Type::BOOL),
        "fadd" => ("fadd", FLOATS, Type::FLOAT),
        "fsub" => ("fsub", FLOATS, Type::FLOAT),
        "fmul" => ("fmul", FLOATS, Type::FLOAT),
        "fdiv" => ("fdiv", FLOATS, Type::FLOAT),
        "feq" => ("feq", FLOATS, Type::BOOL),
        "flt" | "fgt" => ("flt", FLOATS, Type::BOOL),
        "fge" | "fle" => ("fge", FLOATS, Type::BOOL),
        "ceq" => ("ieq", CHARS, Type::BOOL),
        "clt" | "cgt" => ("ult", CHARS, Type::BOOL),
        "cge" | "cle" => ("uge", CHARS, Type::BOOL),
        "char2int" => ("u2u64", &[Type::CHAR], Type::INT),
        "float2bits" => ("mov", &[Type::FLOAT], Type::INT),
        "bits2float" => ("mov", &[Type::INT], Type::FLOAT),
        _ => return None,
    };
    let swaps = matches!(op, "gt" | "le" | "fgt" | "fle" | "cgt" | "cle");
    Some(Arithmetic { opcode, swaps, operands, result })
}

/// Checks that the operation exists, and has as many arguments and labels as it should.
pub fn check_shape(instruction: &Instruction, functions: &Functions) -> Read {
    let Instruction { op, arguments, labels, at, .. } = instruction;
    let (wanted_arguments, wanted_labels, gives) = match *op {
        Instruction::LABEL | "jmp" => (0, 1, false),
        "br" => (1, 2, false),
        "ret" => (arguments.len().min(1), 0, false),
        "nop" => (0, 0, false),
        "print" => (arguments.len(), 0, false),
        "free" => (1, 0, false),
        "store" | "set" => (2, 0, false),
        "const" | "get" | "undef" => (0, 0, true),
        "id" | "alloc" | "load" | "int2char" => (1, 0, true),
        "div" | "ptradd" => (2, 0, true),
        "phi" => (arguments.len(), arguments.len(), true),
        "call" => {
            let callee = callee(instruction, functions)?;
            (callee.parameters.len(), 0, callee.result.is_some())
        }
        _ if let Some(known) = arithmetic(op) => (known.operands.len(), 0, true),
        _ => {
            return at.fail(format!(
                "`{op}` is not in Bril's core, float, memory, char or SSA operations"
            ));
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
        (true, None) => at.fail(format!("`{op}` gives a value, so it needs a destination")),
        (false, Some(name)) => at.fail(format!("this `{op}` gives no value for `{name}`")),
        _ => Ok(()),
    }
}

/// Checks that a `ret` has a value just if its function has a result. What `main` returns goes
/// nowhere, so Bril does not look at it.
pub fn check_return(ret: &Instruction, function: &Function) -> Read {
    let name = function.name;
    match (function.result, ret.arguments.first()) {
        _ if name == "main" => Ok(()),
        (Some(ty), None) => ret.at.fail(format!("@{name} must return {}", ty.description())),
        (None, Some(value)) => {
            ret.at.fail(format!("@{name} has no result type, so it cannot return `{value}`"))
        }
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
    /// The type that every assignment of a variable states, if they all state the same.
    stated: FxHashMap<&'p str, Option<Type>>,
}

impl<'p> Types<'p> {
    /// Starts with what the whole function says, since a loop can use what is assigned further down.
    pub fn new(function: &'p Function<'p>, functions: &'p Functions<'p>) -> Self {
        let variables = function.parameters.iter().copied().collect();
        let stated = stated_types(function);
        let mut types = Self { functions, variables, shadows: FxHashMap::default(), stated };
        for instruction in function.body.iter().chain(function.body.iter().rev()) {
            types.follow(instruction);
        }
        types.variables.extend(function.parameters.iter().copied());
        types
    }

    pub fn of(&self, variable: &str) -> Option<Type> {
        self.variables.get(variable).copied()
    }

    /// What a variable points at, if that is the same on every path.
    pub fn pointee(&self, variable: &str) -> Option<Type> {
        self.stated.get(variable).copied()??.pointee()
    }

    /// What the operation gives, where that is certain whatever its destination says.
    pub fn given(&self, instruction: &Instruction) -> Option<Type> {
        match instruction.op {
            "div" => Some(Type::INT),
            "int2char" => Some(Type::CHAR),
            "alloc" | "ptradd" => Some(Type::POINTER),
            "load" => self.pointee(instruction.arguments.first()?),
            "call" => callee(instruction, self.functions).ok()?.result,
            op => Some(arithmetic(op)?.result),
        }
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
            (_, Some(Literal::Int(_))) => Some(Type::INT),
            (_, Some(Literal::Float(_))) => Some(Type::FLOAT),
            (_, Some(Literal::Bool(_))) => Some(Type::BOOL),
            (_, Some(Literal::Char(_))) => Some(Type::CHAR),
            ("id" | "phi" | "ptradd", _) => argument(),
            ("load", _) => {
                argument().map(|ty| Type { pointers: ty.pointers.saturating_sub(1), ..ty })
            }
            ("get", _) => self.shadows.get(instruction.destination?).copied(),
            ("undef", _) => self.of(instruction.destination?).or(Some(Type::INT)),
            _ => self.given(instruction),
        })
    }
}

fn stated_types<'p>(function: &Function<'p>) -> FxHashMap<&'p str, Option<Type>> {
    let mut stated = FxHashMap::default();
    for &(name, ty) in &function.parameters {
        stated.insert(name, Some(ty));
    }
    for instruction in &function.body {
        if let Some(name) = instruction.destination {
            let so_far = stated.entry(name).or_insert(instruction.ty);
            if *so_far != instruction.ty {
                *so_far = None;
            }
        }
    }
    stated
}
