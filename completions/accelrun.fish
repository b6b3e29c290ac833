# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_accelrun_global_optspecs
    string join \n m= c= device= accel= python= with= r/requirements= lock= cuda= rapids= isolated in-place no-install offline installer= nvidia-index= skip-cuda-check dry-run timeout= warm fastest verify forecast= stock own= no-profile no-managed-memory spread-workers keep-children record-arguments save-notebook= u/unbuffered i/interactive O/optimize B/no-bytecode X/xoption= W/warnings= json= html= junit= markdown= fail-on-fallback allow= min-gpu-share= baseline= no-gates module= conda= container= container-runtime= mount= job-folder= job-grace= flags-only report-to= q/quiet v/verbose color= h/help V/version
end

function __fish_accelrun_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_accelrun_global_optspecs) -- $cmd 2>/dev/null
    or return 0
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
complete -c accelrun -n "__fish_accelrun_needs_command" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_needs_command" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_needs_command" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_needs_command" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l timeout -d 'Stop the script after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l forecast -d 'Run on the CPU, and report whether a GPU would be worth it. You can name one, such as T4' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l own -d 'Report this installed package\'s calls as yours' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l save-notebook -d 'Write the executed notebook there. It may be the notebook itself' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -s X -l xoption -d 'Set an option of the interpreter, such as -X dev' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -s W -l warnings -d 'Filter warnings, such as -W error' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l allow -d 'Accept the fallbacks of these functions, such as \'DataFrame.to_*\'' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l min-gpu-share -d 'Fail when less than this share of the time in your calls is on the GPU' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l baseline -d 'Fail on a fallback that this saved report does not have' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l module -d 'Load this module first, with Lmod or Environment Modules' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l conda -d 'Use this conda environment. `install` creates it if it is missing' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l container -d 'Run inside this image, with its Python and its RAPIDS' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l container-runtime -d 'auto goes by the image, and by what is installed' -r -f -a "auto\t''
apptainer\t''
pyxis\t''
podman\t''
charliecloud\t''"
complete -c accelrun -n "__fish_accelrun_needs_command" -l mount -d 'Also show this path inside the container, under the same name' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_needs_command" -l job-folder -d 'Leave the report and the exit status there, under the job\'s number' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l job-grace -d 'After TERM, give the script this long, and then kill it and report' -r
complete -c accelrun -n "__fish_accelrun_needs_command" -l report-to -d 'Only save the report there, for the accelrun on another machine that has sent this run' -r -F
complete -c accelrun -n "__fish_accelrun_needs_command" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_needs_command" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_needs_command" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_needs_command" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_needs_command" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_needs_command" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_needs_command" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_needs_command" -l warm -d 'Start sooner, from a background process that keeps the GPU libraries loaded'
complete -c accelrun -n "__fish_accelrun_needs_command" -l fastest -d 'Run each call where it finishes sooner, and start the GPU only where that pays'
complete -c accelrun -n "__fish_accelrun_needs_command" -l verify -d 'Also work out each GPU call on the CPU, and fail with status 123 unless the answers agree'
complete -c accelrun -n "__fish_accelrun_needs_command" -l stock -d 'Turn off accelrun\'s corrections: keep no call on the CPU, and redo none that raises'
complete -c accelrun -n "__fish_accelrun_needs_command" -l no-profile -d 'Accelerate, and record no calls'
complete -c accelrun -n "__fish_accelrun_needs_command" -l no-managed-memory -d 'Don\'t let data spill from the GPU\'s memory into the machine\'s'
complete -c accelrun -n "__fish_accelrun_needs_command" -l spread-workers -d 'Give worker processes the visible GPUs in turn'
complete -c accelrun -n "__fish_accelrun_needs_command" -l keep-children -d 'Let the processes that the script has started go on after a timeout, Ctrl-C or a kill'
complete -c accelrun -n "__fish_accelrun_needs_command" -l record-arguments -d 'Put the script\'s arguments, or a notebook\'s parameters, in saved reports'
complete -c accelrun -n "__fish_accelrun_needs_command" -s u -l unbuffered -d 'Write stdout and stderr without a buffer'
complete -c accelrun -n "__fish_accelrun_needs_command" -s i -l interactive -d 'Show Python\'s prompt after the script, with its variables'
complete -c accelrun -n "__fish_accelrun_needs_command" -s O -l optimize -d 'Skip `assert` statements. -OO also drops docstrings'
complete -c accelrun -n "__fish_accelrun_needs_command" -s B -l no-bytecode -d 'Write no .pyc files'
complete -c accelrun -n "__fish_accelrun_needs_command" -l fail-on-fallback -d 'Fail when a call of yours falls back to the CPU'
complete -c accelrun -n "__fish_accelrun_needs_command" -l no-gates -d 'Ignore these checks where a variable or a config file sets them'
complete -c accelrun -n "__fish_accelrun_needs_command" -l flags-only -d 'Read no config file and no ACCELRUN_ setting: the accelrun that started this one has'
complete -c accelrun -n "__fish_accelrun_needs_command" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_needs_command" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_needs_command" -s V -l version -d 'Print version'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "run" -d 'Run a script; the default'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "install" -d 'Prepare the environment, and run nothing'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "lock" -d 'Write a lock file of exact versions and hashes, and install nothing'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "doctor" -d 'Check the GPU, the driver and the packages'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "compare" -d 'Time a script on the CPU and on the GPU'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "report" -d 'Show saved reports, or the profile tables in logs'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "diff" -d 'Show new and cured fallbacks between two reports'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "kernel" -d 'Add or remove a Jupyter kernel'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "warm" -d 'See or stop the servers behind --warm'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "env" -d 'List and remove stored environments'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "slurm" -d 'Run on a Slurm cluster'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "ssh" -d 'Run on another machine, over ssh'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "skyward" -d 'Run on a GPU rented through Skyward'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "spark" -d 'Run a PySpark job with the RAPIDS plugin'
complete -c accelrun -n "__fish_accelrun_needs_command" -a "completions" -d 'Print a shell\'s completion script'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l timeout -d 'Stop the script after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l forecast -d 'Run on the CPU, and report whether a GPU would be worth it. You can name one, such as T4' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l own -d 'Report this installed package\'s calls as yours' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l save-notebook -d 'Write the executed notebook there. It may be the notebook itself' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s X -l xoption -d 'Set an option of the interpreter, such as -X dev' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s W -l warnings -d 'Filter warnings, such as -W error' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l allow -d 'Accept the fallbacks of these functions, such as \'DataFrame.to_*\'' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l min-gpu-share -d 'Fail when less than this share of the time in your calls is on the GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l baseline -d 'Fail on a fallback that this saved report does not have' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l module -d 'Load this module first, with Lmod or Environment Modules' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l conda -d 'Use this conda environment. `install` creates it if it is missing' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l container -d 'Run inside this image, with its Python and its RAPIDS' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l container-runtime -d 'auto goes by the image, and by what is installed' -r -f -a "auto\t''
apptainer\t''
pyxis\t''
podman\t''
charliecloud\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l mount -d 'Also show this path inside the container, under the same name' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l job-folder -d 'Leave the report and the exit status there, under the job\'s number' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l job-grace -d 'After TERM, give the script this long, and then kill it and report' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l report-to -d 'Only save the report there, for the accelrun on another machine that has sent this run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l warm -d 'Start sooner, from a background process that keeps the GPU libraries loaded'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l fastest -d 'Run each call where it finishes sooner, and start the GPU only where that pays'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l verify -d 'Also work out each GPU call on the CPU, and fail with status 123 unless the answers agree'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l stock -d 'Turn off accelrun\'s corrections: keep no call on the CPU, and redo none that raises'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l no-profile -d 'Accelerate, and record no calls'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l no-managed-memory -d 'Don\'t let data spill from the GPU\'s memory into the machine\'s'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l spread-workers -d 'Give worker processes the visible GPUs in turn'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l keep-children -d 'Let the processes that the script has started go on after a timeout, Ctrl-C or a kill'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l record-arguments -d 'Put the script\'s arguments, or a notebook\'s parameters, in saved reports'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s u -l unbuffered -d 'Write stdout and stderr without a buffer'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s i -l interactive -d 'Show Python\'s prompt after the script, with its variables'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s O -l optimize -d 'Skip `assert` statements. -OO also drops docstrings'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s B -l no-bytecode -d 'Write no .pyc files'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l fail-on-fallback -d 'Fail when a call of yours falls back to the CPU'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l no-gates -d 'Ignore these checks where a variable or a config file sets them'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -l flags-only -d 'Read no config file and no ACCELRUN_ setting: the accelrun that started this one has'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l module -d 'Load this module first, with Lmod or Environment Modules' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l conda -d 'Use this conda environment. `install` creates it if it is missing' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l container -d 'Run inside this image, with its Python and its RAPIDS' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l container-runtime -d 'auto goes by the image, and by what is installed' -r -f -a "auto\t''
apptainer\t''
pyxis\t''
podman\t''
charliecloud\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l mount -d 'Also show this path inside the container, under the same name' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l conda-channel -d 'Take conda packages from this channel [default: rapidsai and conda-forge]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand install" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l upgrade -d 'Move to the newest versions that fit. Otherwise those in the file are kept where they can be'
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand lock" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand doctor" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l runs -d 'Timed runs on each side' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l warmup -d 'Untimed runs on each side before those, which fill caches and compile kernels' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l timeout -d 'Stop the script after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l forecast -d 'Run on the CPU, and report whether a GPU would be worth it. You can name one, such as T4' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l own -d 'Report this installed package\'s calls as yours' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l save-notebook -d 'Write the executed notebook there. It may be the notebook itself' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s X -l xoption -d 'Set an option of the interpreter, such as -X dev' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s W -l warnings -d 'Filter warnings, such as -W error' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l warm -d 'Start sooner, from a background process that keeps the GPU libraries loaded'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l fastest -d 'Run each call where it finishes sooner, and start the GPU only where that pays'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l verify -d 'Also work out each GPU call on the CPU, and fail with status 123 unless the answers agree'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l stock -d 'Turn off accelrun\'s corrections: keep no call on the CPU, and redo none that raises'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l no-profile -d 'Accelerate, and record no calls'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l no-managed-memory -d 'Don\'t let data spill from the GPU\'s memory into the machine\'s'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l spread-workers -d 'Give worker processes the visible GPUs in turn'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l keep-children -d 'Let the processes that the script has started go on after a timeout, Ctrl-C or a kill'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -l record-arguments -d 'Put the script\'s arguments, or a notebook\'s parameters, in saved reports'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s u -l unbuffered -d 'Write stdout and stderr without a buffer'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s i -l interactive -d 'Show Python\'s prompt after the script, with its variables'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s O -l optimize -d 'Skip `assert` statements. -OO also drops docstrings'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s B -l no-bytecode -d 'Write no .pyc files'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand compare" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l allow -d 'Accept the fallbacks of these functions, such as \'DataFrame.to_*\'' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l min-gpu-share -d 'Fail when less than this share of the time in your calls is on the GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l baseline -d 'Fail on a fallback that this saved report does not have' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l fail-on-fallback -d 'Fail when a call of yours falls back to the CPU'
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -l no-gates -d 'Ignore these checks where a variable or a config file sets them'
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand report" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand diff" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and not __fish_seen_subcommand_from install remove start prepare runtime report" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and not __fish_seen_subcommand_from install remove start prepare runtime report" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and not __fish_seen_subcommand_from install remove start prepare runtime report" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and not __fish_seen_subcommand_from install remove start prepare runtime report" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and not __fish_seen_subcommand_from install remove start prepare runtime report" -f -a "install" -d 'Add a Jupyter kernel that runs this project\'s cells on the GPU, and get RAPIDS ready for it'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and not __fish_seen_subcommand_from install remove start prepare runtime report" -f -a "remove" -d 'Remove it'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and not __fish_seen_subcommand_from install remove start prepare runtime report" -f -a "start" -d 'What Jupyter runs. The flags are all of its settings'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and not __fish_seen_subcommand_from install remove start prepare runtime report" -f -a "prepare" -d 'Install what a running kernel lacks'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and not __fish_seen_subcommand_from install remove start prepare runtime report" -f -a "runtime" -d 'Print the folder of the probe'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and not __fish_seen_subcommand_from install remove start prepare runtime report" -f -a "report" -d 'Turn a kernel\'s records into a report'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l name -d 'The kernel\'s name, so that each project can have one' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l prefix -d 'Among the kernels of the environment in this folder' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l timeout -d 'Stop the script after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l forecast -d 'Run on the CPU, and report whether a GPU would be worth it. You can name one, such as T4' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l own -d 'Report this installed package\'s calls as yours' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l save-notebook -d 'Write the executed notebook there. It may be the notebook itself' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -s X -l xoption -d 'Set an option of the interpreter, such as -X dev' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -s W -l warnings -d 'Filter warnings, such as -W error' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l module -d 'Load this module first, with Lmod or Environment Modules' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l conda -d 'Use this conda environment. `install` creates it if it is missing' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l container -d 'Run inside this image, with its Python and its RAPIDS' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l container-runtime -d 'auto goes by the image, and by what is installed' -r -f -a "auto\t''
apptainer\t''
pyxis\t''
podman\t''
charliecloud\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l mount -d 'Also show this path inside the container, under the same name' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l user -d 'Among your own kernels, which every Jupyter of yours sees [default]'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l warm -d 'Start sooner, from a background process that keeps the GPU libraries loaded'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l fastest -d 'Run each call where it finishes sooner, and start the GPU only where that pays'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l verify -d 'Also work out each GPU call on the CPU, and fail with status 123 unless the answers agree'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l stock -d 'Turn off accelrun\'s corrections: keep no call on the CPU, and redo none that raises'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l no-profile -d 'Accelerate, and record no calls'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l no-managed-memory -d 'Don\'t let data spill from the GPU\'s memory into the machine\'s'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l spread-workers -d 'Give worker processes the visible GPUs in turn'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l keep-children -d 'Let the processes that the script has started go on after a timeout, Ctrl-C or a kill'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -l record-arguments -d 'Put the script\'s arguments, or a notebook\'s parameters, in saved reports'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -s u -l unbuffered -d 'Write stdout and stderr without a buffer'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -s i -l interactive -d 'Show Python\'s prompt after the script, with its variables'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -s O -l optimize -d 'Skip `assert` statements. -OO also drops docstrings'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -s B -l no-bytecode -d 'Write no .pyc files'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from install" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from remove" -l name -d 'The kernel\'s name, so that each project can have one' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from remove" -l prefix -d 'Among the kernels of the environment in this folder' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from remove" -l user -d 'Among your own kernels, which every Jupyter of yours sees [default]'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from remove" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from remove" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l timeout -d 'Stop the script after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l forecast -d 'Run on the CPU, and report whether a GPU would be worth it. You can name one, such as T4' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l own -d 'Report this installed package\'s calls as yours' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l save-notebook -d 'Write the executed notebook there. It may be the notebook itself' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -s X -l xoption -d 'Set an option of the interpreter, such as -X dev' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -s W -l warnings -d 'Filter warnings, such as -W error' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l module -d 'Load this module first, with Lmod or Environment Modules' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l conda -d 'Use this conda environment. `install` creates it if it is missing' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l container -d 'Run inside this image, with its Python and its RAPIDS' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l container-runtime -d 'auto goes by the image, and by what is installed' -r -f -a "auto\t''
apptainer\t''
pyxis\t''
podman\t''
charliecloud\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l mount -d 'Also show this path inside the container, under the same name' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l warm -d 'Start sooner, from a background process that keeps the GPU libraries loaded'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l fastest -d 'Run each call where it finishes sooner, and start the GPU only where that pays'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l verify -d 'Also work out each GPU call on the CPU, and fail with status 123 unless the answers agree'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l stock -d 'Turn off accelrun\'s corrections: keep no call on the CPU, and redo none that raises'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l no-profile -d 'Accelerate, and record no calls'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l no-managed-memory -d 'Don\'t let data spill from the GPU\'s memory into the machine\'s'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l spread-workers -d 'Give worker processes the visible GPUs in turn'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l keep-children -d 'Let the processes that the script has started go on after a timeout, Ctrl-C or a kill'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -l record-arguments -d 'Put the script\'s arguments, or a notebook\'s parameters, in saved reports'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -s u -l unbuffered -d 'Write stdout and stderr without a buffer'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -s i -l interactive -d 'Show Python\'s prompt after the script, with its variables'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -s O -l optimize -d 'Skip `assert` statements. -OO also drops docstrings'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -s B -l no-bytecode -d 'Write no .pyc files'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from start" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l timeout -d 'Stop the script after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l forecast -d 'Run on the CPU, and report whether a GPU would be worth it. You can name one, such as T4' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l own -d 'Report this installed package\'s calls as yours' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l save-notebook -d 'Write the executed notebook there. It may be the notebook itself' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -s X -l xoption -d 'Set an option of the interpreter, such as -X dev' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -s W -l warnings -d 'Filter warnings, such as -W error' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l module -d 'Load this module first, with Lmod or Environment Modules' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l conda -d 'Use this conda environment. `install` creates it if it is missing' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l container -d 'Run inside this image, with its Python and its RAPIDS' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l container-runtime -d 'auto goes by the image, and by what is installed' -r -f -a "auto\t''
apptainer\t''
pyxis\t''
podman\t''
charliecloud\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l mount -d 'Also show this path inside the container, under the same name' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l warm -d 'Start sooner, from a background process that keeps the GPU libraries loaded'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l fastest -d 'Run each call where it finishes sooner, and start the GPU only where that pays'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l verify -d 'Also work out each GPU call on the CPU, and fail with status 123 unless the answers agree'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l stock -d 'Turn off accelrun\'s corrections: keep no call on the CPU, and redo none that raises'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l no-profile -d 'Accelerate, and record no calls'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l no-managed-memory -d 'Don\'t let data spill from the GPU\'s memory into the machine\'s'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l spread-workers -d 'Give worker processes the visible GPUs in turn'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l keep-children -d 'Let the processes that the script has started go on after a timeout, Ctrl-C or a kill'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l record-arguments -d 'Put the script\'s arguments, or a notebook\'s parameters, in saved reports'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -s u -l unbuffered -d 'Write stdout and stderr without a buffer'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -s i -l interactive -d 'Show Python\'s prompt after the script, with its variables'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -s O -l optimize -d 'Skip `assert` statements. -OO also drops docstrings'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -s B -l no-bytecode -d 'Write no .pyc files'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -l flags-only
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from prepare" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from runtime" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from runtime" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from runtime" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from runtime" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from report" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from report" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from report" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from report" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from report" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from report" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from report" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand kernel; and __fish_seen_subcommand_from report" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and not __fish_seen_subcommand_from status stop" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and not __fish_seen_subcommand_from status stop" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and not __fish_seen_subcommand_from status stop" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and not __fish_seen_subcommand_from status stop" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and not __fish_seen_subcommand_from status stop" -f -a "status" -d 'List your warm servers'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and not __fish_seen_subcommand_from status stop" -f -a "stop" -d 'End your warm servers. Runs under way finish first'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from status" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from status" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from status" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from stop" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from stop" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from stop" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand warm; and __fish_seen_subcommand_from stop" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and not __fish_seen_subcommand_from list path remove prune" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and not __fish_seen_subcommand_from list path remove prune" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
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
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from list" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from path" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from remove" -l all -d 'Remove every one'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from remove" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from remove" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from prune" -l unused-for -d 'How long is long' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from prune" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from prune" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from prune" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand env; and __fish_seen_subcommand_from prune" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and not __fish_seen_subcommand_from partitions run submit status logs wait cancel modulefile" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and not __fish_seen_subcommand_from partitions run submit status logs wait cancel modulefile" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and not __fish_seen_subcommand_from partitions run submit status logs wait cancel modulefile" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and not __fish_seen_subcommand_from partitions run submit status logs wait cancel modulefile" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and not __fish_seen_subcommand_from partitions run submit status logs wait cancel modulefile" -f -a "partitions" -d 'List the partitions, with their GPUs, idle nodes and time limits'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and not __fish_seen_subcommand_from partitions run submit status logs wait cancel modulefile" -f -a "run" -d 'Run a script on a GPU node, with its output here. In an allocation it is a step'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and not __fish_seen_subcommand_from partitions run submit status logs wait cancel modulefile" -f -a "submit" -d 'Queue a script, and print the job\'s number'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and not __fish_seen_subcommand_from partitions run submit status logs wait cancel modulefile" -f -a "status" -d 'Show where a job stands, or list the jobs that accelrun has submitted'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and not __fish_seen_subcommand_from partitions run submit status logs wait cancel modulefile" -f -a "logs" -d 'Print a job\'s output'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and not __fish_seen_subcommand_from partitions run submit status logs wait cancel modulefile" -f -a "wait" -d 'Wait for a job, show its report, and end with its exit status'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and not __fish_seen_subcommand_from partitions run submit status logs wait cancel modulefile" -f -a "cancel" -d 'Cancel a job, or one task of an array'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and not __fish_seen_subcommand_from partitions run submit status logs wait cancel modulefile" -f -a "modulefile" -d 'Prepare an environment, and write a modulefile for it'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from partitions" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from partitions" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from partitions" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from partitions" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from partitions" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s p -l partition -d 'The partition [default: one whose GPUs fit]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l gpus -d 'How many GPUs, and of which type: 2, a100 or a100:2 [default: 1]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s t -l time -d 'The time limit: 2h, 90m, or as Slurm writes it' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l cpus -d 'How many CPUs' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l mem -d 'How much memory, such as 32G' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s A -l account -d 'The account to charge' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s J -l job-name -d 'The job\'s name [default: the script\'s]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l slurm-arg -d 'Give this option to sbatch or srun, such as --slurm-arg=--qos=high' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l timeout -d 'Stop the script after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l forecast -d 'Run on the CPU, and report whether a GPU would be worth it. You can name one, such as T4' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l own -d 'Report this installed package\'s calls as yours' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l save-notebook -d 'Write the executed notebook there. It may be the notebook itself' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s X -l xoption -d 'Set an option of the interpreter, such as -X dev' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s W -l warnings -d 'Filter warnings, such as -W error' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l allow -d 'Accept the fallbacks of these functions, such as \'DataFrame.to_*\'' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l min-gpu-share -d 'Fail when less than this share of the time in your calls is on the GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l baseline -d 'Fail on a fallback that this saved report does not have' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l module -d 'Load this module first, with Lmod or Environment Modules' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l conda -d 'Use this conda environment. `install` creates it if it is missing' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l container -d 'Run inside this image, with its Python and its RAPIDS' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l container-runtime -d 'auto goes by the image, and by what is installed' -r -f -a "auto\t''
apptainer\t''
pyxis\t''
podman\t''
charliecloud\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l mount -d 'Also show this path inside the container, under the same name' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l warm -d 'Start sooner, from a background process that keeps the GPU libraries loaded'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l fastest -d 'Run each call where it finishes sooner, and start the GPU only where that pays'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l verify -d 'Also work out each GPU call on the CPU, and fail with status 123 unless the answers agree'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l stock -d 'Turn off accelrun\'s corrections: keep no call on the CPU, and redo none that raises'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l no-profile -d 'Accelerate, and record no calls'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l no-managed-memory -d 'Don\'t let data spill from the GPU\'s memory into the machine\'s'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l spread-workers -d 'Give worker processes the visible GPUs in turn'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l keep-children -d 'Let the processes that the script has started go on after a timeout, Ctrl-C or a kill'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l record-arguments -d 'Put the script\'s arguments, or a notebook\'s parameters, in saved reports'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s u -l unbuffered -d 'Write stdout and stderr without a buffer'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s i -l interactive -d 'Show Python\'s prompt after the script, with its variables'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s O -l optimize -d 'Skip `assert` statements. -OO also drops docstrings'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s B -l no-bytecode -d 'Write no .pyc files'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l fail-on-fallback -d 'Fail when a call of yours falls back to the CPU'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -l no-gates -d 'Ignore these checks where a variable or a config file sets them'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l array -d 'Run once for each of these numbers, which the script finds in SLURM_ARRAY_TASK_ID: 0-99%10' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l log-dir -d 'The folder of the logs and reports of batch jobs [default: the working folder]' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s p -l partition -d 'The partition [default: one whose GPUs fit]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l gpus -d 'How many GPUs, and of which type: 2, a100 or a100:2 [default: 1]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s t -l time -d 'The time limit: 2h, 90m, or as Slurm writes it' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l cpus -d 'How many CPUs' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l mem -d 'How much memory, such as 32G' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s A -l account -d 'The account to charge' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s J -l job-name -d 'The job\'s name [default: the script\'s]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l slurm-arg -d 'Give this option to sbatch or srun, such as --slurm-arg=--qos=high' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l timeout -d 'Stop the script after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l forecast -d 'Run on the CPU, and report whether a GPU would be worth it. You can name one, such as T4' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l own -d 'Report this installed package\'s calls as yours' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l save-notebook -d 'Write the executed notebook there. It may be the notebook itself' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s X -l xoption -d 'Set an option of the interpreter, such as -X dev' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s W -l warnings -d 'Filter warnings, such as -W error' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l allow -d 'Accept the fallbacks of these functions, such as \'DataFrame.to_*\'' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l min-gpu-share -d 'Fail when less than this share of the time in your calls is on the GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l baseline -d 'Fail on a fallback that this saved report does not have' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l module -d 'Load this module first, with Lmod or Environment Modules' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l conda -d 'Use this conda environment. `install` creates it if it is missing' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l container -d 'Run inside this image, with its Python and its RAPIDS' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l container-runtime -d 'auto goes by the image, and by what is installed' -r -f -a "auto\t''
apptainer\t''
pyxis\t''
podman\t''
charliecloud\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l mount -d 'Also show this path inside the container, under the same name' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l wait -d 'Wait for the job, show its report, and end with its exit status'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l warm -d 'Start sooner, from a background process that keeps the GPU libraries loaded'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l fastest -d 'Run each call where it finishes sooner, and start the GPU only where that pays'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l verify -d 'Also work out each GPU call on the CPU, and fail with status 123 unless the answers agree'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l stock -d 'Turn off accelrun\'s corrections: keep no call on the CPU, and redo none that raises'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l no-profile -d 'Accelerate, and record no calls'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l no-managed-memory -d 'Don\'t let data spill from the GPU\'s memory into the machine\'s'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l spread-workers -d 'Give worker processes the visible GPUs in turn'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l keep-children -d 'Let the processes that the script has started go on after a timeout, Ctrl-C or a kill'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l record-arguments -d 'Put the script\'s arguments, or a notebook\'s parameters, in saved reports'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s u -l unbuffered -d 'Write stdout and stderr without a buffer'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s i -l interactive -d 'Show Python\'s prompt after the script, with its variables'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s O -l optimize -d 'Skip `assert` statements. -OO also drops docstrings'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s B -l no-bytecode -d 'Write no .pyc files'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l fail-on-fallback -d 'Fail when a call of yours falls back to the CPU'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -l no-gates -d 'Ignore these checks where a variable or a config file sets them'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from submit" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from status" -l log-dir -d 'The folder of the logs and reports of batch jobs [default: the working folder]' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from status" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from status" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from status" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from logs" -l log-dir -d 'The folder of the logs and reports of batch jobs [default: the working folder]' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from logs" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from logs" -s f -l follow -d 'Go on printing until the job is over'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from logs" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from logs" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from logs" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -l log-dir -d 'The folder of the logs and reports of batch jobs [default: the working folder]' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -l allow -d 'Accept the fallbacks of these functions, such as \'DataFrame.to_*\'' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -l min-gpu-share -d 'Fail when less than this share of the time in your calls is on the GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -l baseline -d 'Fail on a fallback that this saved report does not have' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -l fail-on-fallback -d 'Fail when a call of yours falls back to the CPU'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -l no-gates -d 'Ignore these checks where a variable or a config file sets them'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from wait" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from cancel" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from cancel" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from cancel" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from cancel" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l format -d 'The language [default: tcl for a FILE that does not end in .lua, else lua]' -r -f -a "lua\t'For Lmod'
tcl\t'For Environment Modules and Lmod'"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -s o -l output -d 'Write it there, not to stdout' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l module -d 'Load this module first, with Lmod or Environment Modules' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l conda -d 'Use this conda environment. `install` creates it if it is missing' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l container -d 'Run inside this image, with its Python and its RAPIDS' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l container-runtime -d 'auto goes by the image, and by what is installed' -r -f -a "auto\t''
apptainer\t''
pyxis\t''
podman\t''
charliecloud\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l mount -d 'Also show this path inside the container, under the same name' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand slurm; and __fish_seen_subcommand_from modulefile" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l include -d 'Also send this file or folder' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l fetch -d 'Bring back this file or folder, from below the working folder' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l fetch-to -d 'Put what is fetched there [default: the working folder]' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l send-binary -d 'The Linux build of accelrun to send, where this one does not fit the other machine' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l timeout -d 'Stop the script after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l forecast -d 'Run on the CPU, and report whether a GPU would be worth it. You can name one, such as T4' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l own -d 'Report this installed package\'s calls as yours' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l save-notebook -d 'Write the executed notebook there. It may be the notebook itself' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -s X -l xoption -d 'Set an option of the interpreter, such as -X dev' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -s W -l warnings -d 'Filter warnings, such as -W error' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l allow -d 'Accept the fallbacks of these functions, such as \'DataFrame.to_*\'' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l min-gpu-share -d 'Fail when less than this share of the time in your calls is on the GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l baseline -d 'Fail on a fallback that this saved report does not have' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l warm -d 'Start sooner, from a background process that keeps the GPU libraries loaded'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l fastest -d 'Run each call where it finishes sooner, and start the GPU only where that pays'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l verify -d 'Also work out each GPU call on the CPU, and fail with status 123 unless the answers agree'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l stock -d 'Turn off accelrun\'s corrections: keep no call on the CPU, and redo none that raises'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l no-profile -d 'Accelerate, and record no calls'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l no-managed-memory -d 'Don\'t let data spill from the GPU\'s memory into the machine\'s'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l spread-workers -d 'Give worker processes the visible GPUs in turn'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l keep-children -d 'Let the processes that the script has started go on after a timeout, Ctrl-C or a kill'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l record-arguments -d 'Put the script\'s arguments, or a notebook\'s parameters, in saved reports'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -s u -l unbuffered -d 'Write stdout and stderr without a buffer'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -s i -l interactive -d 'Show Python\'s prompt after the script, with its variables'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -s O -l optimize -d 'Skip `assert` statements. -OO also drops docstrings'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -s B -l no-bytecode -d 'Write no .pyc files'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l fail-on-fallback -d 'Fail when a call of yours falls back to the CPU'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -l no-gates -d 'Ignore these checks where a variable or a config file sets them'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand ssh" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l provider -d 'Skyward\'s name for the cloud, such as aws, gcp, runpod or vastai' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l accelerator -d 'The GPU, such as L4 or A100:2 for two on each node' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l region -d 'Rent only in this region of the provider\'s' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l max-hourly-cost -d 'Take no offer above this many US dollars an hour for a node' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l nodes -d 'With --fan-out: how many machines [default: 1]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l concurrency -d 'With --fan-out: how many batches each works on at a time [default: 1]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l include -d 'Also send this file or folder' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l fetch -d 'Bring back this file or folder, from below the working folder' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l fetch-to -d 'Put what is fetched there [default: the working folder]' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l send-binary -d 'The Linux build of accelrun to send, where this one does not fit the other machine' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -s m -d 'Run a module, as `python -m` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -s c -d 'Run this code, as `python -c` does' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l device -d 'Where to run. auto takes a GPU if there is one; gpu refuses to run without one' -r -f -a "auto\t''
gpu\t''
cpu\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l accel -d 'Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]' -r -f -a "auto\t''
cudf\t''
cuml\t''
xgboost\t''
lightgbm\t''
catboost\t''
networkx\t''
polars\t''
both\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l python -d 'The Python to use [default: the active one, or the project\'s]' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l with -d 'Also install this package' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -s r -l requirements -d 'Also install the packages in this file' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l lock -d 'A file of exact versions, which `accelrun lock` writes. Only what it lists is installed' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l cuda -d 'Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l rapids -d 'Use this release of RAPIDS, NVIDIA\'s GPU libraries [default: one that fits your packages]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l installer -d 'What installs packages. auto takes uv if there is one, and otherwise pip' -r -f -a "auto\t''
uv\t''
pip\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l nvidia-index -d 'NVIDIA\'s package index, which is asked for what your own lacks' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l timeout -d 'Stop the script after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l forecast -d 'Run on the CPU, and report whether a GPU would be worth it. You can name one, such as T4' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l own -d 'Report this installed package\'s calls as yours' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l save-notebook -d 'Write the executed notebook there. It may be the notebook itself' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -s X -l xoption -d 'Set an option of the interpreter, such as -X dev' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -s W -l warnings -d 'Filter warnings, such as -W error' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l allow -d 'Accept the fallbacks of these functions, such as \'DataFrame.to_*\'' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l min-gpu-share -d 'Fail when less than this share of the time in your calls is on the GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l baseline -d 'Fail on a fallback that this saved report does not have' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l spot -d 'Rent spot machines, which cost less and can be taken away'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l fan-out -d 'Run the script here, and its joblib work (n_jobs) on the nodes'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -s y -l yes -d 'Rent without asking'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l isolated -d 'Don\'t see the packages of your own environment'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l in-place -d 'Install into your own environment, not into accelrun\'s cache folder'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l no-install -d 'Refuse rather than install anything'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l offline -d 'Install from local caches only'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l skip-cuda-check -d 'Go on even if the GPU fails its check at start-up'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l dry-run -d 'Print the plan, with a reason for each choice, and change nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l warm -d 'Start sooner, from a background process that keeps the GPU libraries loaded'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l fastest -d 'Run each call where it finishes sooner, and start the GPU only where that pays'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l verify -d 'Also work out each GPU call on the CPU, and fail with status 123 unless the answers agree'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l stock -d 'Turn off accelrun\'s corrections: keep no call on the CPU, and redo none that raises'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l no-profile -d 'Accelerate, and record no calls'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l no-managed-memory -d 'Don\'t let data spill from the GPU\'s memory into the machine\'s'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l spread-workers -d 'Give worker processes the visible GPUs in turn'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l keep-children -d 'Let the processes that the script has started go on after a timeout, Ctrl-C or a kill'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l record-arguments -d 'Put the script\'s arguments, or a notebook\'s parameters, in saved reports'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -s u -l unbuffered -d 'Write stdout and stderr without a buffer'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -s i -l interactive -d 'Show Python\'s prompt after the script, with its variables'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -s O -l optimize -d 'Skip `assert` statements. -OO also drops docstrings'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -s B -l no-bytecode -d 'Write no .pyc files'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l fail-on-fallback -d 'Fail when a call of yours falls back to the CPU'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -l no-gates -d 'Ignore these checks where a variable or a config file sets them'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand skyward" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and not __fish_seen_subcommand_from submit launch-yt" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and not __fish_seen_subcommand_from submit launch-yt" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and not __fish_seen_subcommand_from submit launch-yt" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and not __fish_seen_subcommand_from submit launch-yt" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and not __fish_seen_subcommand_from submit launch-yt" -f -a "submit" -d 'Run a PySpark job, and report which operators used the GPU'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and not __fish_seen_subcommand_from submit launch-yt" -f -a "launch-yt" -d 'Start a standalone Spark cluster with GPUs on YTsaurus'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l master -d 'local[*], spark://HOST:PORT, yarn, k8s://URL or ytsaurus://PROXY' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l deploy-mode -d 'Where the driver runs. Only `client` leaves logs here to report on' -r -f -a "client\t''
cluster\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l conf -d 'A Spark setting. It wins over accelrun\'s, and lists are merged' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l properties-file -d 'Settings to use in place of spark-defaults.conf' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l jars -d 'More jars, with commas between them' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l packages -d 'More Maven coordinates' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l files -d 'Files for each executor\'s working folder' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l py-files -d 'Python files and archives that the job imports' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l name -d 'The application\'s name' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l queue -d 'YARN\'s queue. On YTsaurus, the driver\'s pool' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l num-executors -d 'How many executors, each with one GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l executor-cores -d 'Cores for each executor. Their tasks share its GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l executor-memory -d 'Memory for each executor' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l driver-memory -d 'Memory for the driver' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l rapids-jar -d 'Use this jar, in place of one from Maven Central' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l rapids -d 'Use this version of the plugin [default: the newest that fits]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l cuda -d 'The executors\' CUDA [default: 12, or what a local driver or YTsaurus has]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l arch -d 'The executors\' architecture [default: x86_64, or this machine\'s for a local master]' -r -f -a "x86_64\t''
arm64\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l keep-logs -d 'Keep the driver\'s log and the event log, in a new folder below this one' -r -f -a "(__fish_complete_directories)"
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l pool -d 'The pool with the GPUs' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l pool-tree -d 'A pool tree with GPUs. It may be repeated' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l discovery-path -d 'The Cypress path of a standalone cluster' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l proxy -d 'The proxy of a standalone cluster [default: YT_PROXY]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l timeout -d 'Stop the job after this long, with status 124' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l html -d 'Also write it as one self-contained HTML page' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l junit -d 'Also write it as JUnit XML' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l markdown -d 'Also write it as Markdown' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l allow -d 'Accept the fallbacks of these functions, such as \'DataFrame.to_*\'' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l min-gpu-share -d 'Fail when less than this share of the time in your calls is on the GPU' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l baseline -d 'Fail on a fallback that this saved report does not have' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l explain-only -d 'Run on the CPU, and predict what a GPU would take over'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l dry-run -d 'Print a command that can be pasted, and run nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l record-arguments -d 'Put the job\'s arguments in saved reports'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l fail-on-fallback -d 'Fail when a call of yours falls back to the CPU'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -l no-gates -d 'Ignore these checks where a variable or a config file sets them'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from submit" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -l pool -d 'The pool with the GPUs' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -l pool-tree -d 'A pool tree with GPUs. It may be repeated' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -l discovery-path -d 'The Cypress path of a standalone cluster' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -l proxy -d 'The proxy of a standalone cluster [default: YT_PROXY]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -l worker-num -d 'How many workers' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -l worker-gpu-limit -d 'GPUs for each. Every executor takes one' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -l worker-cores -d 'Cores for each [default: 4 for each GPU]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -l worker-memory -d 'Memory for each [default: 16G for each GPU]' -r
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -l json -d 'Also write the result as JSON. `-` is stdout, except during a run' -r -F
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -l dry-run -d 'Print a command that can be pasted, and run nothing'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand spark; and __fish_seen_subcommand_from launch-yt" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c accelrun -n "__fish_accelrun_using_subcommand completions" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c accelrun -n "__fish_accelrun_using_subcommand completions" -s q -l quiet -d 'Print only warnings, errors, failed gates and differences'
complete -c accelrun -n "__fish_accelrun_using_subcommand completions" -s v -l verbose -d 'Also print the plan, the installer\'s output, and the calls that libraries make'
complete -c accelrun -n "__fish_accelrun_using_subcommand completions" -s h -l help -d 'Print help (see more with \'--help\')'
