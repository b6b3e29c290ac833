//! `accelrun completions`.

use clap::CommandFactory;
use clap_complete::Shell;

pub fn script(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut super::Cli::command(), "accelrun", &mut script);
    let script = String::from_utf8_lossy(&script);
    match shell {
        Shell::Zsh => for_zsh(&script),
        // An option that still lacks its value is no reason to stop completing.
        Shell::Fish => script.replacen("    or return\n", "    or return 0\n", 1),
        _ => script.into_owned(),
    }
}

/// clap takes the first word for the script and the second for the command. It is one or the other,
/// and what follows a script is most often a file.
fn for_zsh(script: &str) -> String {
    let is_script = |line: &str| line.starts_with("'::script -- ");
    let first = script.lines().position(is_script);
    let mended = script.lines().enumerate().map(|(at, line)| match line {
        _ if Some(at) == first => String::new(),
        _ if is_script(line) => format!("{line}\n'*::argument:_files' \\\n"),
        "\":: :_accelrun_commands\" \\" => {
            "\": :{_alternative commands:command:_accelrun_commands files:script:_files}\" \\\n".to_owned()
        }
        _ if line.trim() == "case $line[2] in" => {
            let names: Vec<_> = super::Cli::command().get_subcommands().map(ToString::to_string).collect();
            format!(
                "        [[ $line[1] == ({}) ]] || {{ _files; return }}\n        case $line[1] in\n",
                names.join("|")
            )
        }
        _ => line.replace("$line[2]", "$line[1]") + "\n",
    });
    mended.collect()
}
