//! Programs of the shapes that make an algorithm quadratic or a recursion deep, in the short form.

/// Each shape's name and text, at the sizes that the documentation promises to handle.
pub fn hurtful_shapes() -> [(&'static str, String); 8] {
    [
        ("nested-loops", nested_loops(998)),
        ("nested-wrappers", nested_wrappers(998)),
        ("nested-ifs", nested_ifs(999)),
        ("goto-chain", goto_chain(100_000)),
        ("if-chain", if_chain(33_333)),
        ("switch", switch(5_000)),
        ("variables", variables(10_000)),
        ("irreducible", irreducible(1_000)),
    ]
}

fn each(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

/// The body may read the input `%n`, and leaves its result in `x`.
fn main_with(body: &str) -> String {
    format!(
        "impl main {{\n%lane = @load_local_invocation_index\n%at = ishl %lane, 2\n\
         %n = @load_ssbo (0, %at)\nx = %n\n{body}@store_ssbo (x, 1, %at)\n}}\n"
    )
}

fn nested_loops(depth: usize) -> String {
    let open = each(depth, |i| {
        format!("loop {{\nx = iadd x, 1\n%c{i} = ige x, {}\nif %c{i} {{ break }}\n", 2 * depth - i)
    });
    main_with(&(open + &"}\n".repeat(depth)))
}

fn nested_wrappers(depth: usize) -> String {
    main_with(&("loop {\nx = iadd x, 1\n".repeat(depth) + &"break\n}\n".repeat(depth)))
}

fn nested_ifs(depth: usize) -> String {
    let open = each(depth, |i| format!("x = iadd x, 3\n%c{i} = ine %n, {i}\nif %c{i} {{\n"));
    main_with(&(open + &"}\n".repeat(depth)))
}

fn goto_chain(blocks: usize) -> String {
    main_with(&each(blocks, |i| format!("goto L{i}\nL{i}:\nx = iadd x, %n\n")))
}

fn if_chain(ifs: usize) -> String {
    main_with(&each(ifs, |i| format!("%c{i} = ilt x, {i}\nif %c{i} {{ x = iadd x, 2 }}\n")))
}

/// A run of tests, as a compiler without jump tables makes of a `switch`.
fn switch(ways: usize) -> String {
    let cases = each(ways, |i| {
        format!(
            "%c{i} = ieq %n, {i}\ngoto case{i} if %c{i} else next{i}\n\
             case{i}:\nx = imul x, {i}\ngoto done\nnext{i}:\n"
        )
    });
    main_with(&(cases + "goto done\ndone:\n"))
}

/// All of them are carried around one loop, and merged after an `if`.
fn variables(count: usize) -> String {
    let start = each(count, |i| format!("v{i} = {i}\n"));
    let update = each(count, |i| format!("v{i} = iadd v{i}, x\n"));
    let sum = each(count, |i| format!("x = ixor x, v{i}\n"));
    main_with(&format!(
        "{start}loop {{\n%done = ige x, 9\nif %done {{ break }}\n%odd = bitnz x, 0\n\
         if %odd {{\n{update}}}\nx = iadd x, 1\n}}\n{sum}"
    ))
}

/// One strongly connected region with two entries. Once `x` is large, the way out is straight on.
fn irreducible(blocks: usize) -> String {
    let region = each(blocks, |i| {
        let near = if i + 1 == blocks { "done".into() } else { format!("L{}", i + 1) };
        format!(
            "L{i}:\nx = iadd x, {}\n%odd{i} = bitnz x, 1\n%late{i} = uge x, 100000\n\
             %c{i} = ior %odd{i}, %late{i}\ngoto {near} if %c{i} else L{}\n",
            i + 1,
            (i * 7 + blocks / 2) % blocks
        )
    });
    main_with(&format!("%c = ilt %n, 4\ngoto L0 if %c else L{}\n{region}done:\n", blocks / 3))
}
