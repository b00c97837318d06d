//! What the scanner finds follows from the declarations alone.

use snout_script::API_DEFINITIONS;

use super::{Receiver, Signatures, Use, scan};

const NEW_API: &str = r#"
export type Lamp = { color: Color?, sounds: { SoundPath }?, label: string?, inner: Lamp? }
--- Top level only.
declare function biome(name: NewName, lamp: Lamp): ()
declare function summon(kind: KindName, lamp: (ImagePath | Lamp)?): Entity?
declare radar: {
	sweep: (selector: Selector, scent: ScentName?) -> ({ Entity }, number),
	either: (name: TileName | KindName, text: Color | string, mode: Color | "none") -> (),
}
"#;

/// The names that a script mentions, under the real API with some more functions and one more method.
fn names(script: &str) -> Vec<String> {
    let method = "export type Entity = {\n\tdig: (self: Entity, depth: number, tile: TileName) -> (),";
    let definitions = API_DEFINITIONS.replace("export type Entity = {", method) + NEW_API;
    let scan = scan(script, &Signatures::parse(&definitions).unwrap()).unwrap();
    let describe = |what: Use| match what {
        Use::Named(name_type, name) | Use::Method { name_type, name, .. } => Some(format!("{name_type:?} {name}")),
        Use::Member(Receiver::Matching(selector), member) => Some(format!("{selector}.{member}")),
        Use::Definition(name) => Some(format!("new {name}")),
        _ => None,
    };
    let names = scan.mentions.into_iter().filter_map(|mention| describe(mention.what));
    names.chain(scan.defines.then(|| "defines".to_owned())).collect()
}

#[test]
fn a_declared_function_or_method_has_its_names_found() {
    assert_eq!(names("summon('imp', 'imp.png')"), ["Kind imp", "Image imp.png"]);
    assert_eq!(names("radar.sweep('foe', near and 'fear' or 'food')"), ["Selector foe", "Scent fear", "Scent food"]);
    assert_eq!(names("mole:dig('deep', 'soil')"), ["Tile soil"]);
}

#[test]
fn names_are_found_in_options_lists_and_recursive_types() {
    let script = "summon(kind, { label = 'a', color = '#f00', sounds = { 'hum.wav' }, inner = { color = '#0f0' } })";
    assert_eq!(names(script), ["Color #f00", "Sound hum.wav", "Color #0f0"]);
}

#[test]
fn a_string_that_may_be_two_things_is_not_looked_up() {
    assert_eq!(names("radar.either('a', 'b', 'none') summon('imp')"), ["Kind imp"]);
}

#[test]
fn a_declared_query_tells_the_kinds_of_its_results() {
    assert_eq!(names("local imp = summon('imp') imp.hp = 1"), ["Kind imp", "imp.hp"]);
    assert_eq!(names("for _, foe in radar.sweep('foe') do foe.hp = 1 end"), ["Selector foe", "foe.hp"]);
}

#[test]
fn a_definition_is_noted_and_its_contents_are_left_to_start_up() {
    assert_eq!(names("biome('swamp', { color = '#f00' })"), ["new swamp", "defines"]);
}
