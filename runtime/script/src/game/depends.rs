//! The order in which mods load, and whether each has what it depends on.

use rustc_hash::FxHashMap;
use semver::{Version, VersionReq};
use snout_sim::{Error, Result, bail};

use snout_assets::pack::{Manifest, Pack};

/// What is known of the packs, by their positions. One whose manifest is faulty depends on nothing.
struct Graph {
    names: Vec<String>,
    manifests: Vec<Manifest>,
    /// The first pack of each name.
    positions: FxHashMap<String, usize>,
}

impl Graph {
    fn new(packs: &[Pack]) -> Self {
        let names: Vec<_> = packs.iter().map(Pack::name).collect();
        let named = names.iter().enumerate().rev().filter(|(position, _)| !packs[*position].is_off());
        Self {
            positions: named.filter_map(|(position, name)| Some((name.clone()?, position))).collect(),
            names: names.into_iter().map(Option::unwrap_or_default).collect(),
            manifests: packs.iter().map(|pack| pack.manifest().unwrap_or_default()).collect(),
        }
    }

    /// The mods that must load before a pack. The game is first whatever it asks for.
    fn needs(&self, pack: usize) -> impl Iterator<Item = usize> {
        let needs = self.manifests[pack].depends.keys().filter_map(|name| self.positions.get(name).copied());
        needs.filter(move |needed| pack != 0 && *needed != 0)
    }

    /// Each pack after those that it needs, and otherwise as given; and the first circle, if there is one.
    fn sort(&self) -> (Vec<usize>, Option<Vec<usize>>) {
        let (mut order, mut circle, mut seen) = (Vec::new(), None, vec![false; self.names.len()]);
        for first in 0..seen.len() {
            let mut path = if std::mem::replace(&mut seen[first], true) { Vec::new() } else { vec![first] };
            while let Some(&pack) = path.last() {
                if let Some(needed) = self.needs(pack).find(|needed| !seen[*needed]) {
                    seen[needed] = true;
                    path.push(needed);
                    continue;
                }
                let back = self.needs(pack).find_map(|needed| path.iter().position(|other| *other == needed));
                circle = circle.or(back.map(|start| path[start..].to_vec()));
                order.extend(path.pop());
            }
        }
        (order, circle)
    }

    fn check_need(&self, packs: &[Pack], name: &str, range: &VersionReq) -> Result<()> {
        let Some(&needed) = self.positions.get(name) else {
            let here = (0..packs.len()).filter(|pack| !packs[*pack].is_off() && !self.names[*pack].is_empty());
            let here: Vec<&str> = here.map(|pack| &*self.names[pack]).collect();
            bail!("which is missing or switched off (the packs here are: {})", here.join(", "));
        };
        match &self.manifests[needed].version {
            _ if *range == VersionReq::STAR => Ok(()),
            Some(version) => match parse_version(version) {
                Some(parsed) if range.matches(&parsed) => Ok(()),
                Some(_) => bail!("but the one here is version {version}"),
                None => bail!("but its version, \"{version}\", is not of the form 1.2.3"),
            },
            None => bail!("but the one here has no version in its pack.toml"),
        }
    }
}

/// Takes `1` and `1.2` too, as people write them.
fn parse_version(text: &str) -> Option<Version> {
    ["", ".0", ".0.0"].iter().find_map(|zeros| format!("{text}{zeros}").parse().ok())
}

/// Puts the mods in the order in which they load.
pub(super) fn sorted(packs: Vec<Pack>) -> Vec<Pack> {
    let order = Graph::new(&packs).sort().0;
    let mut packs: Vec<_> = packs.into_iter().map(Some).collect();
    order.into_iter().filter_map(|position| packs[position].take()).collect()
}

/// Whether edits to the manifests have left the packs in the right order.
pub(super) fn is_sorted(packs: &[Pack]) -> bool {
    Graph::new(packs).sort().0.is_sorted()
}

/// The error's place is in the pack at fault.
pub(super) fn check(packs: &[Pack]) -> Result<()> {
    let graph = Graph::new(packs);
    packs.iter().try_for_each(|pack| pack.manifest().map(drop).map_err(|error| error.at(pack.manifest_place(0))))?;
    for (position, pack) in packs.iter().enumerate().filter(|(_, pack)| !pack.is_off()) {
        let name = &graph.names[position];
        let fail = |message: String, offset| Err(Error::new(message).at(pack.manifest_place(offset)));
        if let Some(&first) = graph.positions.get(name).filter(|first| **first != position) {
            let other = if first == 0 { "the game".to_owned() } else { packs[first].display("") };
            return fail(format!("two packs are named \"{name}\": this one and {}", other.trim_end_matches('/')), 0);
        }
        let has = |path| pack.has(path);
        if position > 0 && !pack.files("scripts").is_empty() && !has("scripts/main.lua") && !has("scripts/main.luau") {
            return fail(format!("\"{name}\" has scripts but no scripts/main.lua, which is where a mod starts"), 0);
        }
        for (needed, range) in &graph.manifests[position].depends {
            if let Err(reason) = graph.check_need(packs, needed, range.get_ref()) {
                let need = format!("depends on \"{needed}\" {}, {reason}", range.get_ref());
                let message = match position {
                    0 => format!("this {need}. If it is a mod, name its game first and give it with --mod"),
                    _ => format!("\"{name}\" {need}"),
                };
                return fail(message, range.span().start);
            }
        }
    }
    let Some(circle) = graph.sort().1 else { return Ok(()) };
    let names: Vec<&str> = circle.iter().chain(&circle[..1]).map(|pack| &*graph.names[*pack]).collect();
    let place = packs[circle[0]].manifest_place(graph.manifests[circle[0]].depends[names[1]].span().start);
    Err(Error::new(format!("mods depend on each other in a circle: {}", names.join(" -> "))).at(place))
}
