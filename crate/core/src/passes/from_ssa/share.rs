//! Puts each class of values into its variable, and the copies that are left on their edges.

use super::events::{Copied, FromSsaEvent};
use crate::analysis::{Cfg, Edge};
use crate::edit::{
    CopyStep, EdgePlace, PhiCopy, Transfer, declare_variable, put_on_edges, remove_orphans,
    sequence_copies,
};
use crate::ir::{Function, Inst, Local, Stem, Table, Value};
use crate::recorder::{Excerpt, Recorder};

/// Each class starts with a phi.
pub fn share_variables(
    func: &mut Function,
    cfg: &Cfg,
    classes: &[Vec<Value>],
    copies: &[PhiCopy],
    recorder: &mut Recorder,
) {
    let mut variables = func.insts.side_table(None);
    for members in classes {
        let variable = declare_variable(func, members[0]);
        for &member in members {
            variables[member] = Some(variable);
        }
        recorder.note(|| {
            let members = Excerpt::new(members.len(), members.iter().copied());
            FromSsaEvent::Shared { variable, members }
        });
    }

    let mut writer = Writer { func, variables, insts: Vec::new() };
    writer.rewrite_blocks();
    let mut on_edges = Vec::new();
    for copies in copies.chunk_by(|one, other| one.edge == other.edge) {
        let edge = copies[0].edge;
        let place = EdgePlace::of(writer.func, cfg, edge);
        on_edges.push((edge, writer.copy_along(edge, place, copies, recorder)));
    }
    put_on_edges(func, cfg, on_edges);
    remove_orphans(func);
}

struct Writer<'a> {
    func: &'a mut Function,
    variables: Table<Value, Option<Local>>,
    insts: Vec<Value>,
}

impl Writer<'_> {
    /// A member is stored where it is made, and loaded at each use. The phis go.
    fn rewrite_blocks(&mut self) {
        for block in self.func.layout.clone() {
            for value in std::mem::take(&mut self.func[block].insts) {
                if self.func[value].is_phi() {
                    continue;
                }
                for index in 0..self.func[value].operands.len() {
                    let operand = self.func[value].operands[index].value;
                    self.func[value].operands[index].value = self.read(operand);
                }
                self.insts.push(value);
                if let Some(variable) = self.variables[value] {
                    self.func[value].label = self.func.labels.fresh(Stem::default());
                    self.write(variable, value);
                }
            }
            if let Some(condition) = self.func[block].seam.condition() {
                let condition = self.read(condition);
                self.func[block].seam.map_condition(|_| condition);
            }
            self.func[block].insts = std::mem::take(&mut self.insts);
        }
    }

    /// First the copies among variables, as the others overwrite what those may read.
    fn copy_along(
        &mut self,
        edge: Edge,
        place: EdgePlace,
        copies: &[PhiCopy],
        recorder: &mut Recorder,
    ) -> Vec<Value> {
        let mut transferred = Vec::new();
        let mut transfers = Vec::new();
        let mut others = Vec::new();
        for copy in copies {
            let to = self.variables[copy.phi].expect("each phi has a variable");
            match self.variables[copy.source] {
                Some(from) => {
                    transferred.push(copy);
                    transfers.push(Transfer { to, from });
                }
                None => others.push((to, copy)),
            }
        }

        let mut saved = None;
        for step in sequence_copies(&transfers) {
            let (CopyStep::Copy(index) | CopyStep::Save(index) | CopyStep::Restore(index)) = step;
            let Transfer { to, from } = transfers[index];
            let PhiCopy { phi, source, .. } = *transferred[index];
            let (value, copied) = match step {
                CopyStep::Copy(_) => (self.read(source), Copied::Variable(from)),
                CopyStep::Restore(_) => (saved.take().expect("it was saved"), Copied::Saved(from)),
                CopyStep::Save(_) => {
                    recorder.note(|| FromSsaEvent::Saved { edge, variable: from });
                    saved = Some(self.read(source));
                    continue;
                }
            };
            recorder.note(|| FromSsaEvent::CopiedOnEdge { edge, place, to, copied });
            let store = self.write(to, value);
            self.func.inherit_lines(store, phi);
        }
        for (to, &PhiCopy { phi, source, .. }) in others {
            let copied = Copied::Value(source);
            recorder.note(|| FromSsaEvent::CopiedOnEdge { edge, place, to, copied });
            let store = self.write(to, source);
            self.func.inherit_lines(store, phi);
        }
        std::mem::take(&mut self.insts)
    }

    fn read(&mut self, value: Value) -> Value {
        let Some(variable) = self.variables[value] else { return value };
        let address = self.func.make_deref(variable);
        let load = self.func.make_inst(Inst::load(address, self.func[value].size));
        self.insts.extend([address, load]);
        load
    }

    fn write(&mut self, variable: Local, value: Value) -> Value {
        let address = self.func.make_deref(variable);
        let mask = self.func[value].size.full_mask();
        let store = self.func.make_inst(Inst::store(address, value, mask));
        self.insts.extend([address, store]);
        store
    }
}
