//! The options in the page's address, which are named as on the command line.

use snout_sim::{Error, Result, bail};

#[derive(Default)]
pub struct Query {
    pub seed: Option<u64>,
    pub ticks: Option<u64>,
    pub args: Vec<(String, String)>,
    pub hash: bool,
    pub headless: bool,
    pub render: bool,
    pub replay: bool,
}

impl Query {
    /// It ignores other names, since the sites that host games add their own.
    pub fn parse(pairs: Vec<(String, String)>) -> Result<Self> {
        let mut query = Self::default();
        for (name, value) in pairs {
            let not_a_number = |_| Error::new(format!("{name} in the address must be a whole number, not \"{value}\""));
            match name.as_str() {
                "seed" => query.seed = Some(value.parse().map_err(not_a_number)?),
                "ticks" => query.ticks = Some(value.parse().map_err(not_a_number)?),
                "hash" => query.hash = true,
                "headless" => query.headless = true,
                "render" => query.render = true,
                "replay" => (query.replay, query.headless) = (true, true),
                _ => query.args.extend(name.strip_prefix("arg.").map(|name| (name.to_owned(), value))),
            }
        }
        if query.headless && !query.replay && query.ticks.is_none() {
            bail!("headless in the address needs ticks too, or the page would never answer");
        }
        Ok(query)
    }
}
