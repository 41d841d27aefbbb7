//! What is settled once the whole shader is lowered: the header, and marks on instructions.

use std::sync::Arc;

use phiscope_core::error::Diagnostic;
use phiscope_core::front::{RunConventions, Translation};
use phiscope_core::ir::{Access, Function, Mode, Op, Value, Var};
use phiscope_front_shader::bytes::Coherence;

use super::Lowering;
use super::entry::EntryKind;
use crate::Stage;

impl Lowering<'_> {
    pub fn finish(mut self) -> Translation {
        let is_shader = self.stage.is_some() || self.entry.kind != EntryKind::Bare;
        if is_shader {
            self.write_header();
        } else if self.module.functions.len() > 1 {
            let name = &self.entry.definition.prototype.name;
            self.at(name);
            self.note(format!("there is no `main`, so a run starts in `{}`", name.as_str()));
        }
        for func in &mut self.module.functions {
            if self.syntax.extras.has_precise {
                make_exact(func);
            }
            if !self.globals.volatile.is_empty() {
                mark_volatile_loads(func, &self.globals.volatile);
            }
        }
        let conventions = RunConventions { has_one_lane: !is_shader, ..RunConventions::default() };
        Translation {
            module: self.module,
            notes: self.notes,
            conventions,
            ..Translation::default()
        }
    }

    fn write_header(&mut self) {
        let stage = self.stage();
        self.module.header.push(format!("shader: MESA_SHADER_{}", stage.name().to_uppercase()));
        if stage == Stage::Compute {
            let [x, y, z] = self.globals.workgroup_size.unwrap_or([1; 3]);
            self.module.header.push(format!("workgroup_size: {x}, {y}, {z}"));
        }
        // Any other stage that has outputs would have written `gl_Position`.
        let has_output = self.module.globals.iter().any(|global| global.mode == Mode::ShaderOut);
        if self.stage.is_none() && !has_output {
            self.notes.push(Diagnostic::whole(
                "nothing here tells the stage; took it for a fragment shader",
            ));
        }
    }
}

/// All its arithmetic on floats. That is more than `precise` asks for, which is always safe.
fn make_exact(func: &mut Function) {
    for value in values_of(func) {
        if let Op::Alu(opcode, flags) = &mut func[value].op
            && opcode.involves_floats()
            && !opcode.only_moves_bits()
        {
            flags.exact = true;
        }
    }
}

fn mark_volatile_loads(func: &mut Function, volatile: &[Var]) {
    let access = Coherence::Volatile.flags().and_then(Access::parse).map(Arc::new);
    for value in values_of(func) {
        if matches!(func[value].op, Op::Load { .. })
            && let Some(var) = func.root_variable(func[value].operands[0].value)
            && volatile.contains(&var)
        {
            func[value].op = Op::Load { access: access.clone() };
        }
    }
}

fn values_of(func: &Function) -> Vec<Value> {
    func.placed().map(|(_, value)| value).collect()
}
