//! Plumbing: marks each printed line with the table being decided, so that the arena can sort the
//! log into games. It stands in for `println!` and `eprintln!`, and for the report of a panic.

use std::backtrace::Backtrace;
use std::cell::Cell;
use std::sync::LazyLock;

static WANTED: LazyLock<bool> =
    LazyLock::new(|| std::env::var("ARENA_MARK_OUTPUT").is_ok_and(|value| value == "1"));

thread_local! {
    /// The table, the hand and the move that the strategy has been given.
    pub static IN_HAND: Cell<Option<(u32, u32, usize)>> = const { Cell::new(None) };
}

pub fn marked(text: String) -> String {
    match IN_HAND.get() {
        Some((table, hand, step)) if *WANTED => {
            let mark = format!("\x1e{table} {hand} {step}\x1e");
            mark.clone() + &text.replace('\n', &format!("\n{mark}"))
        }
        _ => text,
    }
}

#[allow(unused_macros)]
macro_rules! println {
    () => { println!("") };
    ($($part:tt)*) => { std::println!("{}", crate::output::marked(format!($($part)*))) };
}

macro_rules! eprintln {
    () => { eprintln!("") };
    ($($part:tt)*) => { std::eprintln!("{}", crate::output::marked(format!($($part)*))) };
}

pub fn mark_panics() {
    if *WANTED {
        std::panic::set_hook(Box::new(|panic| {
            eprintln!("{panic}\n{}", Backtrace::capture());
        }));
    }
}
