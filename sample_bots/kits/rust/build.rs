//! Generates the protocol's types and client from referee.proto. Needs no protoc.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo:rerun-if-changed=referee.proto");
    let files = protox::compile(["referee.proto"], ["."])?;
    tonic_prost_build::configure()
        .build_server(false)
        .compile_fds(files)?;
    Ok(())
}
