//! What Shadertoy puts around a shader: its uniforms, and the call of `mainImage`.

use std::rc::Rc;

use glsl_lang::ast::{Expr, ExprData};
use phiscope_core::ir::Scalar;
use phiscope_front_shader::Read;
use phiscope_front_shader::types::Type;

use super::Lowering;
use super::built_in_variables::type_from;
use super::entry::EntryKind;
use super::functions::NamedParameter;
use super::overloads::Resolution;
use super::qualifiers::Qualifiers;
use super::scopes::{Symbol, Variable};
use super::value::Value;
use crate::built_ins::{self, Signature};
use crate::types::{Component, spelled};
use crate::words::is_among;

/// The default of `iResolution`. A made-up one would leave most pixels off the screen.
const RESOLUTION: [f32; 3] = [640.0, 360.0, 1.0];

const UNIFORMS: [(&str, &str); 9] = [
    ("iTime iGlobalTime", "float"),
    ("iTimeDelta iFrameRate", "float"),
    ("iFrame", "int"),
    ("iMouse", "vec4"),
    ("iDate", "vec4"),
    ("iSampleRate", "float"),
    ("iChannelTime", "float[4]"),
    ("iChannelResolution", "vec3[4]"),
    (CHANNELS, "sampler2D"),
];

const CHANNELS: &str = "iChannel0 iChannel1 iChannel2 iChannel3";

impl Lowering<'_> {
    /// Bare functions have them too, as many are cut from Shadertoy.
    pub fn shadertoy_uniform(&mut self, name: &str) -> Read<Option<Variable>> {
        if self.entry.kind == EntryKind::Main {
            return Ok(None);
        }
        if name == "iResolution" {
            let size = RESOLUTION.map(|length| length.to_bits().into());
            let size = Value::vector(Component { scalar: Scalar::Float, bits: 32 }, size.into());
            return self.uniform_with_default(name, size).map(Some);
        }
        let Some(&(_, mut ty)) = UNIFORMS.iter().find(|(names, _)| is_among(name, names)) else {
            return Ok(None);
        };
        if self.known.cube_channels.contains(name) {
            self.note(format!("`{name}` is read in three dimensions; took it for a cube map"));
            ty = "samplerCube";
        }
        let binding = CHANNELS.split(' ').position(|channel| channel == name);
        let qualifiers =
            Qualifiers { binding: binding.map(|binding| binding as u32), ..Qualifiers::default() };
        self.uniform(name, type_from(ty), &qualifiers).map(Some)
    }

    /// For a call that no overload takes. Only Shadertoy's page says what a channel holds.
    pub fn notice_cube_channels(&mut self, callee: &str, arguments: &[Expr], types: &[Rc<Type>]) {
        for (position, argument) in arguments.iter().enumerate() {
            let ExprData::Variable(name) = &argument.content else { continue };
            if !is_among(name.as_str(), CHANNELS) {
                continue;
            }
            let mut guessed = types.to_vec();
            guessed[position] = type_from("samplerCube");
            let own = self.functions.overloads(callee).into_iter();
            let mut candidates: Vec<Signature> =
                own.map(|id| self.functions.signature(id)).collect();
            let built_in = built_ins::overloads(callee, &guessed).unwrap_or_default();
            candidates.extend(built_in.into_iter().map(|overload| overload.signature));
            if let Resolution::Best(_) = self.resolve(&Vec::from_iter(&candidates), &guessed) {
                self.globals.cube_channels.insert(name.as_str().into());
            }
        }
    }

    /// The colour is the shader's output, and the coordinate is that of `gl_FragCoord`.
    pub fn receive_pixel(&mut self, parameters: &[NamedParameter]) -> Read {
        let is = |named: &NamedParameter, name: &str| spelled(&named.parameter.ty.name) == name;
        let (colour, coordinate) = match parameters {
            [colour, coordinate] if is(colour, "vec4") && is(coordinate, "vec2") => {
                (colour, coordinate)
            }
            _ => {
                return Err(
                    "`mainImage` must take `(out vec4 fragColor, in vec2 fragCoord)`".into()
                );
            }
        };
        let name = colour.name.map_or("fragColor", |name| name.as_str());
        let ty = colour.parameter.ty.clone();
        let output = self.interface_variable(name, ty, &Qualifiers::default(), true)?;
        self.zero_as_webgl_does(&output)?;
        self.name_parameter(colour, Symbol::Variable(output))?;

        let position = self.name("gl_FragCoord")?;
        let position = self.pick(position, vec![0, 1])?;
        let position = self.value_of(position)?;
        let local = self.parameter_variable(coordinate)?;
        self.write(&local, &position)
    }

    /// Shadertoy's shaders count on it, though GLSL leaves a new variable undefined.
    pub fn zero_as_webgl_does(&mut self, variable: &Variable) -> Read {
        if self.entry.kind != EntryKind::Shadertoy {
            return Ok(());
        }
        self.spend(variable.ty.weight)?;
        self.write(variable, &Value::zero(variable.ty.clone()))
    }
}
