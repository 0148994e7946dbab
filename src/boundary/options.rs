//! The typed options by which C and Java open a group: the first rows of the table of settings.
//! Later settings have only their names.

use crate::{Config, Result, Setting};

pub(crate) const COUNT: usize = 9;

/// An option that is `None` takes its default.
pub(crate) fn to_config(options: [Option<i64>; COUNT]) -> Result<Config> {
    let mut config = Config::default();
    for (setting, option) in Setting::ALL.iter().zip(options) {
        option.map_or(Ok(()), |option| setting.set_option(&mut config, option))?;
    }
    Ok(config)
}

pub(crate) fn of(config: &Config) -> [i64; COUNT] {
    std::array::from_fn(|row| Setting::ALL[row].option(config))
}
