//! Finds where accelrun's words end and the script's begin.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use clap::{Arg, Args, Command, CommandFactory, ValueHint};

use crate::config::forecast::Card;
use crate::discover::script::{Program, ProgramKind};
use crate::support::error::usage;
use crate::support::text;

/// Without these options a run still succeeds, but does not do what was asked of it.
const MISSED_IF_MISPLACED: [&str; 10] = [
    "baseline",
    "dry-run",
    "fail-on-fallback",
    "fastest",
    "forecast",
    "html",
    "json",
    "min-gpu-share",
    "verify",
    "warm",
];

#[derive(Args, Clone, Debug)]
#[group(multiple = false)]
pub struct ProgramArgs {
    /// A Python script, a notebook, a console script, or - for stdin. All that follows is its own
    #[arg(value_hint = ValueHint::FilePath)]
    script: Option<OsString>,

    /// Run a module, as `python -m` does
    #[arg(short, value_name = "MODULE", allow_hyphen_values = true)]
    module: Option<String>,

    /// Run this code, as `python -c` does
    #[arg(short, value_name = "CODE", allow_hyphen_values = true)]
    code: Option<OsString>,
}

impl ProgramArgs {
    pub fn read_optional(self, args: &[OsString]) -> Result<Option<Program>> {
        let args = args.to_vec();
        let program = match self {
            Self { script: Some(word), .. } => Program::from_word(word, args)?,
            Self { module: Some(name), .. } => Program::new(ProgramKind::Module(name), args)?,
            Self { code: Some(code), .. } => Program::new(ProgramKind::Code(code), args)?,
            _ => return Ok(None),
        };
        Ok(Some(program))
    }

    /// For a command that runs nothing. An option after the script would be taken for the script's.
    pub fn read_to_prepare(self, args: &[OsString]) -> Result<Option<Program>> {
        if let Some(word) = args.first() {
            let message = format!("`{}` follows the script, and nothing is run", text::lossy(word));
            return Err(usage(message, "put accelrun's options before the script"));
        }
        self.read_optional(&[])
    }

    pub fn read(self, args: &[OsString]) -> Result<Program> {
        self.read_optional(args)?
            .ok_or_else(|| usage("no script was given", "name one after the options: `accelrun script.py`"))
    }
}

/// The command of accelrun's that an unknown word is close to, or the flag that it is a part of.
pub fn misspelt_command(word: &str) -> Option<String> {
    let definition = super::Cli::command();
    let flags = definition.get_arguments().filter(|arg| !needs_a_value(arg));
    let option = flags.filter_map(Arg::get_long).find(|name| *name == word);
    let command = || text::closest(word, definition.get_subcommands().map(Command::get_name));
    let gpu =
        Card::named(word).filter(|_| !word.contains('.')).map(|card| format!("--forecast={}", card.name));
    let meant = option.map(|name| format!("--{name}")).or(gpu).or_else(|| command().map(str::to_owned));
    meant.filter(|_| !Path::new(word).exists())
}

/// An option that follows the script and would be missed if it was meant for accelrun.
/// A script that mentions its name is taken to have such an option itself.
pub fn misplaced_option(program: &Program) -> Option<&'static str> {
    let source = program.source.as_ref()?.replace('_', "-");
    let is_given = |name: &str| {
        program.args.iter().any(|word| text::lossy(word).split('=').next() == Some(&format!("--{name}")))
    };
    MISSED_IF_MISPLACED.into_iter().find(|name| is_given(name) && !source.contains(name))
}

/// accelrun's words, with its command's names in front, and then the script's arguments.
///
/// clap would take the first `--` after the script for its own, so it never gets to see those.
pub fn split(root: &Command, args: Vec<OsString>) -> (Vec<OsString>, Vec<OsString>) {
    let (mut command, mut names, mut own) = (root, Vec::new(), Vec::new());
    let (mut positionals, mut options_are_over) = (0, false);
    let mut args = args.into_iter();
    while let Some(word) = args.next() {
        let typed = text::lossy(&word);
        if let Some(inner) = command.find_subcommand(&typed).filter(|_| positionals == 0 && !options_are_over)
        {
            command = inner;
            names.push(word);
            continue;
        }
        own.push(word);
        let known = || command.get_arguments().chain(root.get_arguments());
        let arg = if options_are_over || typed == "-" || !typed.starts_with('-') {
            positionals += 1;
            command.get_positionals().nth(positionals - 1)
        } else {
            options_are_over = typed == "--";
            let (option, has_value) = option_with_value(&typed, known);
            own.extend(option.filter(|_| !has_value).and_then(|_| args.next()));
            option
        };
        if arg.is_some_and(|arg| ["script", "module", "code"].contains(&arg.get_id().as_str())) {
            break;
        }
    }
    ([names, own].concat(), args.collect())
}

/// `--forecast` takes one only after `=`.
fn needs_a_value(arg: &Arg) -> bool {
    arg.get_action().takes_values() && !arg.is_require_equals_set()
}

/// The option in this word that takes a value, and whether the value is in the word too.
fn option_with_value<'a, I: Iterator<Item = &'a Arg>>(
    word: &str,
    known: impl Fn() -> I,
) -> (Option<&'a Arg>, bool) {
    let with_value = || known().filter(|arg| needs_a_value(arg));
    if let Some(long) = word.strip_prefix("--") {
        let (name, value) = long.split_once('=').map_or((long, false), |(name, _)| (name, true));
        return (with_value().find(|arg| arg.get_long() == Some(name)), value);
    }
    let found = word.char_indices().find_map(|(at, letter)| {
        Some((with_value().find(|arg| arg.get_short() == Some(letter))?, at + 1 < word.len()))
    });
    found.map_or((None, false), |(arg, has_value)| (Some(arg), has_value))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn halves(line: &str) -> String {
        let (own, rest) = split(&super::super::Cli::command(), line.split(' ').map(OsString::from).collect());
        [own, rest].map(|words| words.iter().map(text::lossy).collect::<Vec<_>>().join(" ")).join(" | ")
    }

    #[test]
    fn everything_after_the_script_is_its_own() {
        assert_eq!(halves("--device cpu s.py -- --json -m x"), "--device cpu s.py | -- --json -m x");
        assert_eq!(halves("-qm json.tool --sort-keys"), "-qm json.tool | --sort-keys");
        assert_eq!(halves("-mpytest -q"), "-mpytest | -q");
        assert_eq!(halves("- a"), "- | a");
        assert_eq!(halves("-- -odd.py a"), "-- -odd.py | a");
    }

    #[test]
    fn a_command_is_a_command_only_before_any_script() {
        assert_eq!(halves("--with report run doctor env"), "run --with report doctor | env");
        assert_eq!(halves("-v report a.log --json - b.log"), "report -v a.log --json - b.log | ");
    }

    #[test]
    fn fuzz_command_line() {
        let definition = super::super::Cli::command();
        crate::testing::fuzz::text("((-|--|-m|-é|-qr|--json|run|env|path|é|=) ?){1,10}", &[], |line| {
            let words: Vec<_> = line.split(' ').map(OsString::from).collect();
            let (own, rest) = split(&definition, words.clone());
            assert_eq!(own.len() + rest.len(), words.len());
        });
    }
}
