//! Running libclang in a child process, so that a crash, a hang or a flood of memory becomes an error.

use super::libclang::{Libclang, PATH_VARIABLE};
use super::{Parsed, Request, limits, session};
use crate::diag::{Diagnostic, Error, Result};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

const WORKER_ARGUMENT: &str = "--libclang-worker";

/// Clang's parser recurses once for each operator of an expression.
const STACK_BYTES: usize = 32 << 20;

/// Huge pages save most of clang's page faults. A second arena would reserve address space, which a
/// cap on memory counts.
const MALLOC_TUNING: &str = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608:\
    glibc.malloc.mmap_threshold=33554432:glibc.malloc.arena_max=1";

/// Has `program` read the headers.
pub(super) fn ask(program: &Path, libclang: &Libclang, request: &Request) -> Result<Parsed> {
    let question = postcard::to_stdvec(&(libclang, request)).map_err(|_| {
        Diagnostic::error("the path of a header or of an include folder is not valid UTF-8")
            .help("rename it, or reach it through a symbolic link")
    })?;
    let cannot_run = |cause| Diagnostic::io("run", program, &cause);
    let mut child = Command::new(program)
        .arg(WORKER_ARGUMENT)
        .env(PATH_VARIABLE, &libclang.library)
        // With these libclang parses on our thread, with its stack, and a crash ends the process.
        .env("LIBCLANG_NOTHREADS", "1")
        .env("LIBCLANG_DISABLE_CRASH_RECOVERY", "1")
        .env("GLIBC_TUNABLES", MALLOC_TUNING)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(cannot_run)?;

    let (sender, receiver) = mpsc::channel();
    let pipes = child.stdin.take().zip(child.stdout.take());
    let exchange = move || sender.send(pipes.and_then(|(input, output)| exchange(&question, input, output).ok()));
    thread::Builder::new().spawn(exchange).map_err(cannot_run)?;

    let answer = receiver.recv_timeout(Duration::from_secs(limits::CLOCK_SECONDS));
    if let Ok(Some(bytes)) = &answer
        && let Ok(result) = postcard::from_bytes(bytes)
    {
        // Unmapping LLVM takes a while, and nothing depends on it.
        drop(thread::Builder::new().spawn(move || child.wait()));
        return result;
    }
    Err(failure(child, answer.is_err(), request))
}

fn exchange(question: &[u8], mut input: impl Write, mut output: impl Read) -> io::Result<Vec<u8>> {
    input.write_all(question)?;
    drop(input);
    let mut length = [0; 8];
    output.read_exact(&mut length)?;
    let mut answer = Vec::new();
    output.take(u64::from_le_bytes(length)).read_to_end(&mut answer)?;
    Ok(answer)
}

fn failure(mut child: Child, timed_out: bool, request: &Request) -> Error {
    if timed_out {
        drop(child.kill());
    }
    let ending = match child.wait() {
        Ok(status) if !timed_out => format!("its process ended with {status}"),
        _ => format!("it gave no answer in {} seconds", limits::CLOCK_SECONDS),
    };
    let names: Vec<&str> = request.headers.iter().map(|header| header.name.as_str()).collect();
    let mut error = Diagnostic::error(format!("libclang could not finish reading {}", names.join(", ")))
        .note(ending)
        .note(format!(
            "it may use {} seconds of processor time and {} MB of memory",
            limits::PROCESSOR_SECONDS,
            limits::MEGABYTES
        ))
        .help(
            "look for a declaration with a huge expression, or one that uses a macro that expands without bound; \
             `clang -fsyntax-only` on the header should fail in the same way",
        );
    error.span = request.headers.first().and_then(|header| header.span.clone());
    error.into()
}

/// Answers one request and exits, if this process was started as a worker.
pub fn serve_if_worker() {
    if env::args_os().nth(1).is_none_or(|argument| argument != WORKER_ARGUMENT) {
        return;
    }
    limit_resources();
    // `serve` returns only when it could not answer.
    drop(thread::Builder::new().stack_size(STACK_BYTES).spawn(serve).map(thread::JoinHandle::join));
    std::process::exit(2);
}

fn serve() -> Option<()> {
    let mut question = Vec::new();
    io::stdin().read_to_end(&mut question).ok()?;
    let (libclang, request): (Libclang, Request) = postcard::from_bytes(&question).ok()?;
    // The answer is sent from inside, so that no time goes into freeing clang's tree.
    let outcome = libclang.with_index(|index| session::run(index, &libclang, &request, |it| answer(&Ok(it))));
    outcome.unwrap_or_else(|error| answer(&Err(error)))
}

fn answer(result: &Result<Parsed>) -> Option<()> {
    let bytes = postcard::to_stdvec(result).ok()?;
    let mut output = io::stdout().lock();
    output.write_all(&(bytes.len() as u64).to_le_bytes()).ok()?;
    output.write_all(&bytes).and_then(|()| output.flush()).ok()?;
    std::process::exit(0)
}

#[cfg(unix)]
fn limit_resources() {
    let caps = [
        (libc::RLIMIT_CPU, limits::PROCESSOR_SECONDS),
        (libc::RLIMIT_DATA, limits::MEGABYTES << 20),
        (libc::RLIMIT_CORE, 0),
    ];
    for (resource, cap) in caps {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: both calls only read or write `limit`.
        unsafe {
            if libc::getrlimit(resource, &raw mut limit) == 0 {
                limit.rlim_cur = limit.rlim_cur.min(cap as libc::rlim_t);
                libc::setrlimit(resource, &raw const limit);
            }
        }
    }
}

/// Elsewhere only the clock limits a worker.
#[cfg(not(unix))]
fn limit_resources() {}
