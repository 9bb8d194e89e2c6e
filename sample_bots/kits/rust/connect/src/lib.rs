//! Plumbing: the connection to the referee.

mod tls;

use std::error::Error;

use tokio::runtime::{Builder, Runtime};
use tonic::transport::{Channel, Endpoint};

/// `address` is `unix:///path` or `host:port`, and `authority` is a PEM file for TLS.
/// The runtime has a thread of its own, which sends replies while the caller goes on thinking.
#[inline(never)]
pub fn open(address: &str, authority: Option<&str>) -> Result<(Runtime, Channel), Box<dyn Error>> {
    let endpoint = match authority {
        _ if address.starts_with("unix:") => Endpoint::from_shared(address.to_owned())?,
        Some(authority) => tls::endpoint(address, authority)?,
        None => Endpoint::from_shared(format!("http://{address}"))?,
    };
    let mut builder = Builder::new_multi_thread();
    let runtime = builder.worker_threads(1).enable_all().build()?;
    let channel = runtime.block_on(endpoint.connect())?;
    Ok((runtime, channel))
}
