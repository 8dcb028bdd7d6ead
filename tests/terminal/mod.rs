//! A program on a real pseudo-terminal, with the screen that a user would see.

#![allow(dead_code, reason = "each test and example uses its own part")]

use std::ffi::OsStr;
use std::io::{Read, Write};
use std::path::{self, PathBuf};
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use std::{env, thread};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};

/// Only a failure waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
/// Hiding the cursor is the last thing that each frame does.
const FRAME_END: &[u8] = b"\x1b[?25l";

pub struct Terminal {
    line: Option<Line>,
    child: Box<dyn Child + Send + Sync>,
    parser: vt100::Parser,
    first_modes: String,
    /// Everything that the program has sent.
    pub raw: Vec<u8>,
    /// When the last of it came.
    pub heard: Instant,
}

struct Line {
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    output: Receiver<(Instant, Vec<u8>)>,
}

/// For examples, to which Cargo gives no binary: `$ADMIXSCOPE`, or else a release build made now.
pub fn release_binary() -> PathBuf {
    env::var_os("ADMIXSCOPE").map(|binary| path::absolute(binary).unwrap()).unwrap_or_else(|| {
        let built = Command::new(env!("CARGO")).args(["build", "--release", "--bin", "admixscope"]).status();
        assert!(built.unwrap().success());
        env::current_exe().unwrap().ancestors().nth(3).unwrap().join("release/admixscope")
    })
}

/// A command for a terminal with 256 colours and UTF-8, whatever the caller's is.
pub fn command(program: impl AsRef<OsStr>) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.cwd(env::current_dir().unwrap());
    command.env_remove("NO_COLOR");
    command.env("TERM", "xterm-256color");
    command.env("LC_ALL", "C.UTF-8");
    command
}

impl Terminal {
    pub fn new(command: CommandBuilder, cols: u16, rows: u16) -> Self {
        let pty = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let (first_modes, heard) = (format!("{:?}", pty.master.get_termios()), Instant::now());
        let child = pty.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pty.master.try_clone_reader().unwrap(), channel());
        thread::spawn(move || {
            let mut bytes = vec![0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut bytes)
                && sender.send((Instant::now(), bytes[..length].to_vec())).is_ok()
            {}
        });
        let parser = vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0);
        let line = Line { keys: pty.master.take_writer().unwrap(), master: pty.master, output };
        Self { line: Some(line), child, parser, first_modes, raw: Vec::new(), heard }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn text(&self) -> String {
        self.screen().rows(0, u16::MAX).collect::<Vec<_>>().join("\n")
    }

    pub fn process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.line.as_mut().unwrap().keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        let kill = format!("kill -{name} {}", self.process_id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    /// Takes in the next output, if some comes in time.
    pub fn read(&mut self, patience: Duration) -> bool {
        let Ok((heard, bytes)) = self.line.as_ref().unwrap().output.recv_timeout(patience) else { return false };
        self.parser.process(&bytes);
        self.raw.extend(bytes);
        self.heard = heard;
        true
    }

    pub fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        while !holds(self) {
            assert!(self.read(PATIENCE), "the screen stayed at\n{}", self.text());
        }
        self
    }

    /// Waits for a whole frame, later than the output so far, that passes a test.
    pub fn next_frame(&mut self, holds: impl Fn(&str) -> bool) -> &mut Self {
        let seen = self.raw.len();
        self.wait_until(|terminal| terminal.raw[seen..].ends_with(FRAME_END) && holds(&terminal.text()))
    }

    pub fn wait_for(&mut self, words: &str) -> &mut Self {
        self.wait_until(|terminal| terminal.raw.ends_with(FRAME_END) && terminal.text().contains(words))
    }

    /// Whether the terminal is as it was before the program started.
    pub fn is_restored(&self) -> bool {
        let (screen, modes) = (self.screen(), self.line.as_ref().unwrap().master.get_termios());
        let reports_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        format!("{modes:?}") == self.first_modes
            && !(screen.alternate_screen() || screen.hide_cursor() || reports_mouse)
    }

    /// Closes the line, as a dropped connection does.
    pub fn hang_up(&mut self) -> &mut Self {
        let Line { mut keys, output, .. } = self.line.take().unwrap();
        // The reading thread holds the line open until it finds that nobody listens, so give it a frame to read.
        drop(output);
        keys.write_all(b"\t").unwrap();
        self
    }

    pub fn exit(&mut self) -> ExitStatus {
        let start = Instant::now();
        while self.line.is_some() && self.read(PATIENCE) {}
        loop {
            match self.child.try_wait().unwrap() {
                Some(status) => return status,
                None => assert!(start.elapsed() < PATIENCE, "the program did not end"),
            }
            thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            _ = self.child.kill();
        }
    }
}
