fn main() -> std::process::ExitCode {
    accelrun::main()
}
