//! Simulated cohorts, and panels in the form that each program takes. Each file is made once, when a row first needs it.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use admixscope::theory::Scenario;
use admixscope::{GenotypeTable, Input, Progress};
use anyhow::{Context, Result, ensure};

/// What to simulate. There is one more population than there are PCs, so every PC counts.
#[derive(Clone, Copy)]
pub struct Shape {
    pub samples: usize,
    pub snps: usize,
    pub pcs: usize,
    pub missing_percent: u8,
}

impl Shape {
    pub const USUAL: Self = Self { samples: 2500, snps: 100_000, pcs: 10, missing_percent: 1 };

    fn name(self, kind: &str) -> String {
        format!("{kind}_{}x{}_{}pcs_{}missing", self.samples, self.snps, self.pcs, self.missing_percent)
    }

    /// A reference has the populations themselves. A cohort has other people: half from one population, and half mixed from three.
    fn scenario(self, is_reference: bool) -> Result<Scenario> {
        let count = self.pcs + 1;
        let mut text = format!(
            "snps = {}\nmissing = {}\ndraw = {}\n[populations]\n",
            self.snps,
            f64::from(self.missing_percent) / 100.0,
            u8::from(!is_reference)
        );
        let mixed = if is_reference { 0 } else { self.samples.div_ceil(2) };
        for index in 0..count {
            let size = (self.samples - mixed + index) / count;
            text += &format!("P{index} = {{ size = {size}, drift = {} }}\n", 0.02 + 0.1 * index as f64 / count as f64);
        }
        if mixed > 0 {
            text += &format!("Mixed = {{ size = {mixed}, shares = {{ P0 = 0.5, P1 = 0.3, P2 = 0.2 }} }}\n");
        }
        Ok(text.parse()?)
    }
}

/// The folder of data, in which every command runs.
pub struct Data {
    folder: PathBuf,
    program: PathBuf,
}

impl Data {
    pub fn new(folder: &Path, program: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        Ok(Self { folder: folder.canonicalize()?, program: program.canonicalize()? })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Runs words parted by spaces. `admixscope` is the program under test.
    pub fn run(&self, line: &str) -> Result<()> {
        let mut words =
            line.split(' ').map(|word| if word == "admixscope" { self.program.as_path() } else { Path::new(word) });
        let mut command = Command::new(words.next().context("an empty command")?);
        // These make plink2's linear algebra slower on some machines.
        command.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
        let output =
            command.args(words).current_dir(&self.folder).stdout(Stdio::null()).output().context(line.to_owned())?;
        ensure!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    }

    /// Makes a file, unless an earlier run finished making it. Returns its name.
    pub fn ensure(&self, name: &str, make: impl FnOnce() -> Result<()>) -> Result<String> {
        let finished = self.path(&format!("{name}.done"));
        if !finished.exists() {
            eprintln!("making {name}");
            make()?;
            File::create(finished)?;
        }
        Ok(name.to_owned())
    }

    pub fn write(&self, name: &str, content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut out = BufWriter::new(File::create(self.path(name))?);
        content(&mut out)?;
        Ok(out.flush()?)
    }

    /// Writes through bgzip, as the text alone can take gigabytes.
    pub fn write_compressed(&self, name: &str, content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut bgzip =
            Command::new("bgzip").arg("-@2").stdin(Stdio::piped()).stdout(File::create(self.path(name))?).spawn()?;
        let mut out = BufWriter::with_capacity(1 << 16, bgzip.stdin.take().context("bgzip has no input")?);
        content(&mut out)?;
        drop(out.into_inner()?);
        ensure!(bgzip.wait()?.success(), "bgzip failed");
        Ok(())
    }

    /// The prefix of a PLINK 1 fileset.
    pub fn cohort(&self, shape: Shape) -> Result<String> {
        self.simulate(shape, false)
    }

    /// The prefix of a PLINK 1 fileset with labels.
    pub fn reference(&self, shape: Shape) -> Result<String> {
        self.simulate(shape, true)
    }

    fn simulate(&self, shape: Shape, is_reference: bool) -> Result<String> {
        let name = shape.name(if is_reference { "reference" } else { "cohort" });
        self.ensure(&name, || Ok(shape.scenario(is_reference)?.write(self.path(&name), &Progress::default())?))
    }

    /// A cohort's calls, and the fields of each line of its `.bim` file.
    pub fn load(&self, prefix: &str) -> Result<(GenotypeTable, Vec<Vec<String>>)> {
        let variants = fs::read_to_string(self.path(&format!("{prefix}.bim")))?;
        let variants = variants.lines().map(|line| line.split_whitespace().map(String::from).collect()).collect();
        Ok((GenotypeTable::read(&Input::file(self.path(prefix)), &Progress::default())?, variants))
    }

    /// The prefix of the same weights as `.weights`, as `.snpwt`, and as plink2's `.score` with its `.acount`.
    pub fn panel(&self, cohort: Shape) -> Result<String> {
        let shape = Shape { samples: 50 * (cohort.pcs + 1), missing_percent: 0, ..cohort };
        let name = shape.name("panel");
        self.ensure(&name, || {
            let reference = self.reference(shape)?;
            let pcs = shape.pcs;
            self.run(&format!("admixscope train {reference} --labels {reference}.labels.tsv --pcs {pcs} -o {name}.weights -o {name}.snpwt"))?;
            self.run(&format!("plink2 --bfile {reference} --freq counts --out {name}"))?;
            self.write(&format!("{name}.score"), |out| {
                for line in fs::read_to_string(self.path(&format!("{name}.snpwt")))?.lines().skip(5) {
                    let fields: Vec<_> = line.split(' ').collect();
                    writeln!(out, "{} {} {}", fields[0], fields[1], fields[4..].join(" "))?;
                }
                Ok(())
            })
        })
    }
}
