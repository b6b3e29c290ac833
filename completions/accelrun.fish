# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_accelrun_global_optspecs
    string join \n m= c= device= accel= python= with= r/requirements= lock= cuda= rapids= isolated in-place no-install offline installer= nvidia-index= skip-cuda-check dry-run timeout= warm own= no-profile no-managed-memory spread-workers save-notebook= json= html= junit= markdown= fail-on-fallback allow= min-gpu-share= baseline= q/quiet v/verbose color= h/help V/version
end

function __fish_accelrun_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_accelrun_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_accelrun_using_subcommand
    set -l cmd (__fish_accelrun_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c accelrun -n "__fish_accelrun_needs_command" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l device -d 'auto: the GPU where there is one, else the CPU. gpu: refuse rather than use the CPU' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_needs_command" -l accel -d 'The accelerators. auto goes by the script\'s imports' -r -f -a "auto\t''
cuml\t''
cudf\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_needs_command" -l python -d 'The interpreter [default: the active one]' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l lock -d '`install` writes exact pins there; a run installs exactly those' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l cuda -d 'Use this CUDA suffix. With `install` and --dry-run it needs no GPU' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l rapids -d 'Use this RAPIDS release' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l installer -d 'auto: uv where there is one, else pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_needs_command" -l nvidia-index -d 'The index of RAPIDS wheels, used beside your own' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l timeout -d 'Stop the script after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l own -d 'Count this package as your own code' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l save-notebook -d 'Write the executed notebook there. It may be the notebook itself' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l allow -d 'Accept the fallbacks of these functions, such as \'DataFrame.to_*\'' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l min-gpu-share -d 'Fail when less of the tracked time than this is spent on the GPU' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l baseline -d 'Fail on a fallback that this saved report does not have' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_needs_command" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_needs_command" -l in-place -d 'Install into your own environment, not into accelrun\'s store'
complete -c accelrun -n "__fish_accelrun_needs_command" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_needs_command" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_needs_command" -l skip-cuda-check -d 'Trust nvidia-smi: don\'t refuse when CUDA can\'t start'
complete -c accelrun -n "__fish_accelrun_needs_command" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_needs_command" -l warm -d 'Start in a fraction of the time, from a background process that holds the imports'
complete -c accelrun -n "__fish_accelrun_needs_command" -l no-profile -d 'Accelerate, and record no calls'
complete -c accelrun -n "__fish_accelrun_needs_command" -l no-managed-memory -d 'Use plain GPU memory in both accelerators, and in workers'
complete -c accelrun -n "__fish_accelrun_needs_command" -l spread-workers -d 'Give worker processes the visible GPUs in turn'
complete -c accelrun -n "__fish_accelrun_needs_command" -l fail-on-fallback -d 'Fail when a call of yours falls back to the CPU'
complete -c accelrun -n "__fish_accelrun_needs_command" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_needs_command" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_needs_command" -s V -l version -d 'Print version'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "run" -d 'Run a script; the default'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "install" -d 'Prepare the environment, and run nothing'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "doctor" -d 'Check the GPU, the driver and the packages'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "compare" -d 'Time a script on the CPU and on the GPU'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "report" -d 'Show saved reports, or the profile tables in logs'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "diff" -d 'Show new and cured fallbacks between two reports'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "warm" -d 'See or stop the servers behind --warm'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "env" -d 'List and remove stored environments'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "completions" -d 'Print a shell\'s completion script'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l device -d 'auto: the GPU where there is one, else the CPU. gpu: refuse rather than use the CPU' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l accel -d 'The accelerators. auto goes by the script\'s imports' -r -f -a "auto\t''
cuml\t''
cudf\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l python -d 'The interpreter [default: the active one]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l lock -d '`install` writes exact pins there; a run installs exactly those' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l cuda -d 'Use this CUDA suffix. With `install` and --dry-run it needs no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l rapids -d 'Use this RAPIDS release' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l installer -d 'auto: uv where there is one, else pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l nvidia-index -d 'The index of RAPIDS wheels, used beside your own' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l timeout -d 'Stop the script after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l own -d 'Count this package as your own code' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l save-notebook -d 'Write the executed notebook there. It may be the notebook itself' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l allow -d 'Accept the fallbacks of these functions, such as \'DataFrame.to_*\'' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l min-gpu-share -d 'Fail when less of the tracked time than this is spent on the GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l baseline -d 'Fail on a fallback that this saved report does not have' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l in-place -d 'Install into your own environment, not into accelrun\'s store'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l skip-cuda-check -d 'Trust nvidia-smi: don\'t refuse when CUDA can\'t start'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l warm -d 'Start in a fraction of the time, from a background process that holds the imports'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l no-profile -d 'Accelerate, and record no calls'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l no-managed-memory -d 'Use plain GPU memory in both accelerators, and in workers'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l spread-workers -d 'Give worker processes the visible GPUs in turn'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l fail-on-fallback -d 'Fail when a call of yours falls back to the CPU'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l device -d 'auto: the GPU where there is one, else the CPU. gpu: refuse rather than use the CPU' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l accel -d 'The accelerators. auto goes by the script\'s imports' -r -f -a "auto\t''
cuml\t''
cudf\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l python -d 'The interpreter [default: the active one]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l lock -d '`install` writes exact pins there; a run installs exactly those' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l cuda -d 'Use this CUDA suffix. With `install` and --dry-run it needs no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l rapids -d 'Use this RAPIDS release' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l installer -d 'auto: uv where there is one, else pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l nvidia-index -d 'The index of RAPIDS wheels, used beside your own' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l in-place -d 'Install into your own environment, not into accelrun\'s store'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l skip-cuda-check -d 'Trust nvidia-smi: don\'t refuse when CUDA can\'t start'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l device -d 'auto: the GPU where there is one, else the CPU. gpu: refuse rather than use the CPU' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l accel -d 'The accelerators. auto goes by the script\'s imports' -r -f -a "auto\t''
cuml\t''
cudf\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l python -d 'The interpreter [default: the active one]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l lock -d '`install` writes exact pins there; a run installs exactly those' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l cuda -d 'Use this CUDA suffix. With `install` and --dry-run it needs no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l rapids -d 'Use this RAPIDS release' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l installer -d 'auto: uv where there is one, else pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l nvidia-index -d 'The index of RAPIDS wheels, used beside your own' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l in-place -d 'Install into your own environment, not into accelrun\'s store'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l skip-cuda-check -d 'Trust nvidia-smi: don\'t refuse when CUDA can\'t start'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l runs -d 'Timed runs on each side' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l warmup -d 'Untimed runs on each side before those, which fill caches and compile kernels' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l device -d 'auto: the GPU where there is one, else the CPU. gpu: refuse rather than use the CPU' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l accel -d 'The accelerators. auto goes by the script\'s imports' -r -f -a "auto\t''
cuml\t''
cudf\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l python -d 'The interpreter [default: the active one]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l lock -d '`install` writes exact pins there; a run installs exactly those' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l cuda -d 'Use this CUDA suffix. With `install` and --dry-run it needs no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l rapids -d 'Use this RAPIDS release' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l installer -d 'auto: uv where there is one, else pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l nvidia-index -d 'The index of RAPIDS wheels, used beside your own' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l timeout -d 'Stop the script after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l own -d 'Count this package as your own code' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l save-notebook -d 'Write the executed notebook there. It may be the notebook itself' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l in-place -d 'Install into your own environment, not into accelrun\'s store'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l skip-cuda-check -d 'Trust nvidia-smi: don\'t refuse when CUDA can\'t start'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l warm -d 'Start in a fraction of the time, from a background process that holds the imports'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l no-profile -d 'Accelerate, and record no calls'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l no-managed-memory -d 'Use plain GPU memory in both accelerators, and in workers'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l spread-workers -d 'Give worker processes the visible GPUs in turn'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l allow -d 'Accept the fallbacks of these functions, such as \'DataFrame.to_*\'' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l min-gpu-share -d 'Fail when less of the tracked time than this is spent on the GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l baseline -d 'Fail on a fallback that this saved report does not have' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l fail-on-fallback -d 'Fail when a call of yours falls back to the CPU'
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and not __fish_seen_subcommand_from status stop" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and not __fish_seen_subcommand_from status stop" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and not __fish_seen_subcommand_from status stop" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and not __fish_seen_subcommand_from status stop" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and not __fish_seen_subcommand_from status stop" -f -a "status" -d 'List your warm servers'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and not __fish_seen_subcommand_from status stop" -f -a "stop" -d 'End your warm servers. Runs under way finish first'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from status" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from status" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from status" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from stop" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from stop" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from stop" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from stop" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and not __fish_seen_subcommand_from list path remove prune" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and not __fish_seen_subcommand_from list path remove prune" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and not __fish_seen_subcommand_from list path remove prune" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and not __fish_seen_subcommand_from list path remove prune" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and not __fish_seen_subcommand_from list path remove prune" -f -a "list" -d 'List the stored environments'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and not __fish_seen_subcommand_from list path remove prune" -f -a "path" -d 'Print the folder of the environment that a script would use, or of the store'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and not __fish_seen_subcommand_from list path remove prune" -f -a "remove" -d 'Remove environments'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and not __fish_seen_subcommand_from list path remove prune" -f -a "prune" -d 'Remove the environments that are unfinished, broken or long unused'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from list" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from list" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l device -d 'auto: the GPU where there is one, else the CPU. gpu: refuse rather than use the CPU' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l accel -d 'The accelerators. auto goes by the script\'s imports' -r -f -a "auto\t''
cuml\t''
cudf\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l python -d 'The interpreter [default: the active one]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l lock -d '`install` writes exact pins there; a run installs exactly those' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l cuda -d 'Use this CUDA suffix. With `install` and --dry-run it needs no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l rapids -d 'Use this RAPIDS release' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l installer -d 'auto: uv where there is one, else pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l nvidia-index -d 'The index of RAPIDS wheels, used beside your own' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l in-place -d 'Install into your own environment, not into accelrun\'s store'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l skip-cuda-check -d 'Trust nvidia-smi: don\'t refuse when CUDA can\'t start'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from remove" -l all -d 'Remove every one'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from remove" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from remove" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from prune" -l unused-for -d 'How long is long' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from prune" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from prune" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from prune" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from prune" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand completions" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand completions" -s q -l quiet -d 'Print only warnings, errors and failed gates'
complete -c accelrun -n "__fish_accelrun_using_subcommand completions" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand completions" -s h -l help -d 'Print help (see more with \'--help\')'
