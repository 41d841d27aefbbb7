//! The module's header: what the entry point's execution modes say, in Mesa's lines.

use phiscope_core::error::Diagnostic;
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel};

use super::Translator;
use crate::annotations::Subject;

impl Translator<'_> {
    pub fn write_header(&mut self) {
        let Some(stage) = self.annotations.stage().map(mesa_stage) else { return };
        self.module.header.push(format!("shader: MESA_SHADER_{stage}"));
        if let Some([x, y, z]) = self.workgroup_size() {
            self.module.header.push(format!("workgroup_size: {x}, {y}, {z}"));
        }
        let controls = self.float_controls();
        if controls != 0 {
            self.module.header.push(format!("float_controls_execution_mode: {controls:#010x}"));
        }
        if controls & (0b111 * (FLUSH_DENORMS | ROUND_TO_ZERO)) != 0 {
            self.notes.push(Diagnostic::whole(
                "the shader asks to flush denormals or to round toward zero, but runs keep \
                 denormals and round to nearest",
            ));
        }
    }

    /// A constant that is the built-in overrules the execution modes.
    fn workgroup_size(&self) -> Option<[u64; 3]> {
        let is_built_in = |&id: &u32| {
            self.annotations.decoration(Subject::Id(id), Decoration::BuiltIn)
                == Some(BuiltIn::WorkgroupSize as u32)
        };
        let built_ins = self.definitions.keys().copied().filter(is_built_in);
        if let Some(size) = built_ins.min().and_then(|id| self.constant_leaves(id)) {
            return size.concat().try_into().ok();
        }
        for (mode, operands) in &self.annotations.execution_modes {
            match (mode, &operands[..]) {
                (ExecutionMode::LocalSize, &[x, y, z]) => return Some([x, y, z].map(u64::from)),
                (ExecutionMode::LocalSizeId, &[x, y, z]) => {
                    let length = |id| Some(self.constant(id)? as u64);
                    return Some([length(x)?, length(y)?, length(z)?]);
                }
                _ => {}
            }
        }
        None
    }

    fn float_controls(&self) -> u32 {
        let mut controls = 0;
        for (mode, operands) in &self.annotations.execution_modes {
            let for_16_bits = match mode {
                ExecutionMode::DenormPreserve => KEEP_DENORMS,
                ExecutionMode::DenormFlushToZero => FLUSH_DENORMS,
                ExecutionMode::SignedZeroInfNanPreserve => KEEP_SPECIAL_VALUES,
                ExecutionMode::RoundingModeRTE => ROUND_TO_EVEN,
                ExecutionMode::RoundingModeRTZ => ROUND_TO_ZERO,
                _ => continue,
            };
            controls |= match operands[..] {
                [16] => for_16_bits,
                [32] => for_16_bits << 1,
                [64] => for_16_bits << 2,
                _ => 0,
            };
        }
        controls
    }
}

// Mesa's `float_controls` for 16 bits. The next two bits of each are for 32 and 64.
const KEEP_DENORMS: u32 = 0x1;
const FLUSH_DENORMS: u32 = 0x8;
const KEEP_SPECIAL_VALUES: u32 = 0x40;
const ROUND_TO_EVEN: u32 = 0x200;
const ROUND_TO_ZERO: u32 = 0x1000;

fn mesa_stage(model: ExecutionModel) -> &'static str {
    use ExecutionModel::*;
    match model {
        Vertex => "VERTEX",
        TessellationControl => "TESS_CTRL",
        TessellationEvaluation => "TESS_EVAL",
        Geometry => "GEOMETRY",
        Fragment => "FRAGMENT",
        GLCompute => "COMPUTE",
        Kernel => "KERNEL",
        TaskNV | TaskEXT => "TASK",
        MeshNV | MeshEXT => "MESH",
        RayGenerationKHR => "RAYGEN",
        IntersectionKHR => "INTERSECTION",
        AnyHitKHR => "ANY_HIT",
        ClosestHitKHR => "CLOSEST_HIT",
        MissKHR => "MISS",
        CallableKHR => "CALLABLE",
    }
}
