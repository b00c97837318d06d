//! Maths gives libm's bits, whichever part of Luau computes it.

use crate::Lab;

type Function = fn(f64, f64) -> f64;
type Class = fn(&u8) -> bool;

const FUNCTIONS: [(&str, Function); 19] = [
    ("math.sin(A)", |a, _| libm::sin(a)),
    ("math.cos(A)", |a, _| libm::cos(a)),
    ("math.tan(A)", |a, _| libm::tan(a)),
    ("math.asin(B)", |_, b| libm::asin(b)),
    ("math.acos(B)", |_, b| libm::acos(b)),
    ("math.atan(A)", |a, _| libm::atan(a)),
    ("math.atan2(A, B)", libm::atan2),
    ("math.sinh(A)", |a, _| libm::sinh(a)),
    ("math.cosh(A)", |a, _| libm::cosh(a)),
    ("math.tanh(B)", |_, b| libm::tanh(b)),
    ("math.exp(A)", |a, _| libm::exp(a)),
    ("math.log(A)", |a, _| libm::log(a)),
    ("math.log(A, 2)", |a, _| libm::log2(a)),
    ("math.log10(A)", |a, _| libm::log10(a)),
    ("math.pow(A, B)", libm::pow),
    ("A ^ B", libm::pow),
    ("A ^ 3", |a, _| a * a * a),
    ("math.pow(A, 3)", |a, _| a * a * a),
    ("math.lerp(A, 0.1, B)", |a, b| a + (0.1 - a) * b),
];

#[test]
fn the_interpreter_native_code_and_the_constant_folder_agree_with_libm() {
    Lab::both_ways(|lab| {
        // Only at this level are built-in functions folded.
        lab.vm.lua().set_compiler(mlua::chunk::Compiler::new().set_optimization_level(2));
        let rng = &mut fastrand::Rng::with_seed(1);
        for (code, expected) in FUNCTIONS {
            let function: mlua::Function = lab.run(&format!("return function(A, B) return ({code}) end"));
            // Through a variable, a call goes to the library's own function.
            let indirect = code.replace("math.", "library.");
            let indirect: mlua::Function =
                lab.run(&format!("library = math return function(A, B) return {indirect} end"));
            for round in 0..300 {
                let (a, b) = (rng.f64() * 30.0, rng.f64());
                assert_eq!(function.call::<f64>((a, b)).unwrap(), expected(a, b), "{code} of {a} and {b}");
                assert_eq!(indirect.call::<f64>((a, b)).unwrap(), expected(a, b), "indirect {code} of {a} and {b}");
                if round < 40 {
                    let constant = code.replace('A', &a.to_string()).replace('B', &b.to_string());
                    assert_eq!(lab.run::<f64>(&format!("return {constant}")), expected(a, b), "{constant}");
                }
            }
        }
    });
}

#[test]
fn characters_are_classed_as_in_ascii() {
    let lab = Lab::new(true);
    lab.check("all = '' for code = 0, 255 do all ..= string.char(code) end");
    let classes: [(char, Class); 8] = [
        ('a', u8::is_ascii_alphabetic),
        ('c', u8::is_ascii_control),
        ('g', u8::is_ascii_graphic),
        ('l', u8::is_ascii_lowercase),
        ('p', u8::is_ascii_punctuation),
        ('s', |byte| byte.is_ascii_whitespace() || *byte == 11),
        ('u', u8::is_ascii_uppercase),
        ('w', u8::is_ascii_alphanumeric),
    ];
    let (all, bytes) = (Vec::from_iter(0..=255), |code: &str| lab.run::<mlua::BString>(code).to_vec());
    for (class, has) in classes {
        assert_eq!(bytes(&format!("(all:gsub('[^%{class}]', ''))")), Vec::from_iter((0..=255).filter(has)), "{class}");
    }
    assert_eq!([bytes("all:upper()"), bytes("all:lower()")], [all.to_ascii_uppercase(), all.to_ascii_lowercase()]);
}

#[test]
fn a_nan_has_one_form() {
    Lab::both_ways(|lab| {
        lab.check(
            "local bytes = buffer.create(8)
            for _, zero in { 0, -0 } do
                for _, nan in { zero / zero, -(zero / zero), math.sqrt(zero - 1) } do
                    buffer.writef64(bytes, 0, nan)
                    assert(buffer.readu32(bytes, 4) == 0x7ff80000 and string.pack('<d', nan) == buffer.tostring(bytes))
                    assert(string.format('%f %s', nan, tostring(nan)) == 'nan nan')
                end
            end",
        );
    });
}
