//! The functions on storage images and subpass inputs.

use std::rc::Rc;

use phiscope_core::ir::Scalar::{Float, Int};
use phiscope_core::ir::Size;
use phiscope_front_shader::atomics::atomic_of;
use phiscope_front_shader::image::Image;
use phiscope_front_shader::texels::{Texel, TexelResult, image_size, sample_count};
use phiscope_front_shader::types::Type;
use phiscope_front_shader::{Leaves, Read};
use spirv::{Dim, Op};

use super::memory::{atomic_ops, data_count};
use super::sampling::size_width;
use super::{Call, Direction, Overload, Signature, words};
use crate::Stage;

#[derive(Clone, Copy)]
pub struct Action {
    function: Function,
    image: Image,
}

#[derive(Clone, Copy, PartialEq)]
enum Function {
    Size,
    SampleCount,
    Load,
    SparseLoad,
    SubpassLoad,
    Store,
    Atomic(Op),
}

pub fn overloads(name: &str, arguments: &[Rc<Type>]) -> Option<Vec<Overload>> {
    let image = arguments.first().and_then(|ty| ty.image).filter(|image| image.is_storage);
    let function = match name {
        "imageSize" => Function::Size,
        "imageSamples" => Function::SampleCount,
        "imageLoad" => Function::Load,
        "sparseImageLoadARB" => Function::SparseLoad,
        "subpassLoad" => Function::SubpassLoad,
        "imageStore" => Function::Store,
        _ => {
            let [float, int, uint] = atomic_ops(name.strip_prefix("imageAtomic")?)?;
            Function::Atomic(match image.map(|image| image.texel) {
                Some(Float) => float,
                Some(Int) => int,
                _ => uint,
            })
        }
    };
    let action = image.map(|image| Action { function, image }).filter(|action| action.exists());
    let overload = |action: Action| (action.signature(&arguments[0]), super::Action::Image(action));
    Some(Vec::from_iter(action.map(overload)))
}

impl Action {
    fn exists(self) -> bool {
        let is_subpass = self.image.dim == Dim::DimSubpassData;
        match self.function {
            Function::SubpassLoad => is_subpass,
            Function::SampleCount => !is_subpass && self.image.is_multisampled,
            Function::Atomic(Op::Nop) => false,
            _ => !is_subpass,
        }
    }

    fn signature(self, ty: &Rc<Type>) -> Signature {
        let Self { function, image } = self;
        let texel = words(image.texel, 4);
        let channel = words(image.texel, 1);
        let mut parameters = vec![ty.clone()];
        if function != Function::SubpassLoad {
            // The third coordinate of a cube counts both faces and layers.
            let count = (image.dimensions() + u8::from(image.is_arrayed)).min(3);
            parameters.push(words(Int, count));
        }
        if image.is_multisampled {
            parameters.push(words(Int, 1));
        }
        match function {
            Function::Size => Signature::new([ty.clone()], words(Int, size_width(image))),
            Function::SampleCount => Signature::new([ty.clone()], words(Int, 1)),
            Function::Load | Function::SubpassLoad => Signature::new(parameters, texel),
            Function::SparseLoad => {
                let mut signature = Signature::new(parameters, words(Int, 1));
                signature.add(texel, Direction::Out);
                signature
            }
            Function::Store => {
                parameters.push(texel);
                Signature::new(parameters, Rc::new(Type::void()))
            }
            Function::Atomic(op) => {
                parameters.extend(vec![channel.clone(); data_count(op)]);
                Signature::new(parameters, channel)
            }
        }
    }

    pub fn emit(self, mut call: Call) -> Read<Leaves> {
        let Self { function, image } = self;
        let size = call.result_size();
        let handle = call.values[0];
        if function == Function::SubpassLoad {
            call.require_stage(Stage::Fragment)?;
            // They count from the fragment's own position.
            let coordinates = call.builder.constant(Size { bits: 32, width: 2 }, 0);
            call.values.insert(1, coordinates);
        }
        match function {
            Function::Size => Ok([image_size(call.builder, image, handle, None, size)].into()),
            Function::SampleCount => Ok([sample_count(call.builder, image, handle, size)].into()),
            Function::Load | Function::SparseLoad | Function::SubpassLoad => {
                let is_sparse = function == Function::SparseLoad;
                let size = Size { bits: 32, width: 4 };
                let result = TexelResult { scalar: image.texel, size, is_sparse };
                self.texel(&mut call).load(call.builder, None, result)
            }
            Function::Store => {
                let value = call.values[call.values.len() - 1];
                self.texel(&mut call).store(call.builder, None, value, image.texel);
                Ok(Leaves::new())
            }
            Function::Atomic(op) => {
                let atomic = atomic_of(op).ok_or("it takes no floats")?;
                let texel = self.texel(&mut call);
                let data = &call.values[call.values.len() - data_count(op)..];
                Ok([texel.update(call.builder, atomic, size, data)].into())
            }
        }
    }

    /// The one that the first arguments address.
    fn texel(self, call: &mut Call) -> Texel {
        let sample = self.image.is_multisampled.then(|| call.values[2]);
        Texel::new(call.builder, self.image, call.values[0], call.values[1], sample)
    }
}
