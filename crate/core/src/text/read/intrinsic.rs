//! Intrinsics, registers, texture instructions and calls.

use std::sync::Arc;

use super::Read;
use super::body::Reader;
use super::literal::Literal;
use super::names::Name;
use crate::ir::{
    DerefStep, Index, Indices, Inst, Intrinsic, IntrinsicOp, Op, Operand, Size, Tex, Value, Var,
};
use crate::opcode::Family;

impl<'a> Reader<'_, 'a> {
    /// `None` for `@decl_reg`, which declares a variable.
    pub fn intrinsic(&mut self, size: Size, defined: Option<Name<'a>>) -> Read<Option<Inst>> {
        let (start, is_old) = (self.at, self.at.eat_word("intrinsic"));
        self.at.eat("@");
        let name = match self.at.word() {
            "" => return self.at.expected("the name of an intrinsic"),
            name => name,
        };
        let mut operands = Vec::new();
        if self.at.clone().eat_ellipsis() {
            return self.at.expected("the operands");
        }
        if !self.sees_indices() && self.at.eat("(") {
            while !self.at.eat(")") {
                if !operands.is_empty() {
                    self.at.expect(",").or_else(|_| self.at.expected("`,` or `)`"))?;
                }
                operands.push(self.whole_term()?);
            }
        }
        // Up to Mesa 18.1, a group of variables stands between the sources and the indices.
        let mut ahead = self.at;
        if is_old && ahead.group().is_ok() && ahead.sees("(") && !ahead.at_statement_end() {
            self.at.eat("(");
            let mut addresses = Vec::new();
            while !self.at.eat(")") {
                addresses.push(self.place()?.address);
                self.at.eat(",");
            }
            operands.splice(..0, addresses);
        }
        let name = name.strip_suffix("_var").map_or(name.into(), |verb| format!("{verb}_deref"));
        let name = if name.contains("work_group") {
            name.replace("work_group", "workgroup")
        } else {
            name
        };
        let intrinsic = IntrinsicOp::named(&name, Indices::parse(&self.indices()?));
        let access = intrinsic.indices().access().cloned();
        let op = match (intrinsic.known(), &operands[..]) {
            (Some(Intrinsic::LoadDeref), [_]) if size != Size::NONE => Op::Load { access },
            (Some(Intrinsic::StoreDeref), &[_, value]) if size == Size::NONE => {
                Op::Store { mask: self.write_mask(&intrinsic, value), access }
            }
            (Some(Intrinsic::LoadDeref), _) => {
                return start.fail("load_deref takes one deref, and gives a value");
            }
            (Some(Intrinsic::StoreDeref), _) => {
                return start.fail("store_deref takes a deref and a value, and gives nothing");
            }
            (Some(Intrinsic::DeclReg), _) if let Some(defined) = defined => {
                let (mut size, mut elements) = (Size::WORD, 0);
                for index in intrinsic.indices().all() {
                    match *index {
                        Index::BitSize(bits @ 1..) => size.bits = bits.min(64) as u8,
                        Index::ComponentCount(count @ 1..) => size.width = count.min(16) as u8,
                        Index::ElementCount(count) => elements = count,
                        _ => {}
                    }
                }
                let register = self.declare_register(defined.label.number, size, elements);
                let handle = self.claim(start, defined, Inst::new(Op::Undef, Size::WORD, []))?;
                self.registers.insert(handle, register);
                return Ok(None);
            }
            _ => match self.register_access(&intrinsic, &operands, size) {
                Some(access) => return Ok(Some(access)),
                None => Op::Intrinsic(Arc::new(intrinsic)),
            },
        };
        Ok(Some(Inst::new(op, size, operands.into_iter().map(Operand::from))))
    }

    /// A lone group holds the indices if it starts like `base=`.
    fn sees_indices(&self) -> bool {
        let mut ahead = self.at;
        ahead.eat("(") && !ahead.word().is_empty() && (ahead.sees("=") || ahead.sees("location="))
    }

    /// Before Mesa 22 the group holds bare numbers, and comments after it name them.
    fn indices(&mut self) -> Read<String> {
        if !self.at.sees("(") || self.at.at_statement_end() {
            return Ok(String::new());
        }
        if let Some(whole) = self.elided_indices() {
            return Ok(whole);
        }
        let line = self.at.rest;
        let group = self.at.group()?;
        if !group.contains('=') {
            let comments =
                line.split("/*").skip(1).filter_map(|piece| Some(piece.split_once("*/")?.0.trim()));
            let named: Vec<_> = comments.filter(|comment| comment.contains('=')).collect();
            return Ok(if named.is_empty() { group.into() } else { named.join(", ") });
        }
        if !group.contains('*') {
            return Ok(group.into());
        }
        let outside_comments = group
            .split("/*")
            .map(|piece| piece.split_once("*/").map_or(piece, |(_, after)| after).trim_end());
        Ok(outside_comments.collect())
    }

    fn write_mask(&self, store: &IntrinsicOp, value: Value) -> u16 {
        let unnamed = store.indices().spelled().next().and_then(|(_, first)| first.parse().ok());
        let whole = self.func[value].size.full_mask().max(1);
        unnamed.or(store.indices().write_mask()).unwrap_or(whole)
    }

    fn register_access(
        &mut self,
        access: &IntrinsicOp,
        operands: &[Value],
        size: Size,
    ) -> Option<Inst> {
        let is_store =
            matches!(access.known(), Some(Intrinsic::StoreReg | Intrinsic::StoreRegIndirect));
        if !is_store
            && (!matches!(access.known(), Some(Intrinsic::LoadReg | Intrinsic::LoadRegIndirect))
                || size == Size::NONE)
        {
            return None;
        }
        let (handle, offset) =
            (operands.get(usize::from(is_store))?, operands.get(usize::from(is_store) + 1));
        let mut place = self.variable_place(Var::Local(*self.registers.get(handle)?));
        if let Some(element) = place.ty.element().filter(|_| place.ty.as_vector().is_none()) {
            let mut index = self.emit(Inst::constant(Size::WORD, [access.indices().base()]));
            if let Some(&offset) = offset {
                index =
                    self.emit(Inst::alu(Family::Iadd, Size::WORD, [index.into(), offset.into()]));
            }
            place = self.step(place, DerefStep::Array, element, Some(index));
        }
        let is_set = |family| access.indices().all().contains(&Index::Modifier(family, true));
        if is_store {
            let value = if is_set(Family::Fsat) {
                self.apply(Family::Fsat, operands[0].into())
            } else {
                operands[0]
            };
            return Some(Inst::store(place.address, value, self.write_mask(access, value)));
        }
        let modifiers = [Family::Fabs, Family::Fneg].into_iter().filter(|&family| is_set(family));
        Some(modifiers.fold(Inst::load(place.address, size), |inst, family| {
            Inst::alu(family, size, [self.emit(inst).into()])
        }))
    }

    /// `(float32)txl %7 (coord), %8 (lod), 0 (texture), 2D`
    pub fn tex(&mut self, size: Size) -> Read<Inst> {
        let prefix =
            if self.at.sees("(") { format!("({})", self.at.group()?) } else { String::new() };
        let mut tex = Tex { name: prefix + self.at.word(), roles: Vec::new(), details: Vec::new() };
        let mut operands = Vec::new();
        while !self.at.at_end() && !self.at.rest.starts_with([';', '}']) {
            let variable =
                self.variable(self.at.peek_word()).filter(|_| !Literal::is_next(&self.at));
            let mut after_name = self.at;
            after_name.until_space();
            if self.sees_value()
                || self.at.sees("&")
                || (variable.is_some() && after_name.sees("("))
            {
                let is_resource = variable.is_some()
                    && (after_name.sees("(texture)") || after_name.sees("(sampler)"));
                operands.push(if is_resource { self.place()?.address } else { self.whole_term()? });
                tex.roles.push(self.at.group()?.into());
            } else {
                let mut depth = 0;
                let ends = |c| {
                    depth += i32::from("({".contains(c)) - i32::from(")}".contains(c));
                    (depth == 0 && (c == ',' || c == '/')) || depth < 0
                };
                let detail = self
                    .at
                    .advance(self.at.rest.find(ends).unwrap_or(self.at.rest.len()))
                    .trim_end();
                tex.details.extend((!detail.is_empty()).then(|| detail.to_owned()));
            }
            if !self.at.eat(",") {
                break;
            }
        }
        Ok(Inst::new(Op::Tex(Arc::new(tex)), size, operands.into_iter().map(Operand::from)))
    }

    /// `call f %1, %2` or `f(x)`; `use x, y`. A textbook's `print x` is a use too.
    pub fn call(&mut self) -> Read<Inst> {
        let callee = match self.at.word() {
            "use" | "print" => None,
            keyword if is_call(keyword) => Some(self.at.until_space()),
            name => Some(name),
        };
        let mut operands = Vec::new();
        let is_bracketed = !self.at.sees("(indirect") && self.at.eat("(");
        if callee.is_some() && self.at.eat("(indirect") {
            operands.push(self.bracketed(")", Self::whole_term)?);
        }
        while !self.at.at_statement_end() && !self.at.sees(")") {
            let mut ahead = self.at;
            let word = ahead.word();
            // Mesa 25 names each parameter, and Mesa 18 the variable that takes the result.
            if word == "returning" || (!word.is_empty() && ahead.sees("%") && !ahead.sees("% ")) {
                self.at = ahead;
            }
            let term = self.infix()?;
            operands.push(self.whole(term, Size::WORD, false)?);
            if !self.at.eat(",") {
                break;
            }
        }
        if is_bracketed {
            self.at.expect(")")?;
        }
        Ok(match callee {
            Some("") => return self.at.expected("the name of a function"),
            Some(callee) => Inst::new(
                Op::Call(callee.into()),
                Size::NONE,
                operands.into_iter().map(Operand::from),
            ),
            None => Inst::intrinsic(Intrinsic::Use, Size::NONE, &operands),
        })
    }
}

pub fn is_call(word: &str) -> bool {
    matches!(word, "call" | "use" | "print") || word.starts_with("cmat_call_")
}

pub fn is_tex(word: &str) -> bool {
    const OTHERS: [&str; 9] = [
        "tex",
        "tex_prefetch",
        "tg4",
        "lod",
        "query_levels",
        "texture_samples",
        "samples_identical",
        "fragment_fetch_amd",
        "fragment_mask_fetch_amd",
    ];
    word.strip_prefix("tx").is_some_and(|rest| rest.starts_with(['b', 'd', 'f', 'l', 's']))
        || OTHERS.contains(&word)
}
