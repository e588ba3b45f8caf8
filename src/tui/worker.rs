//! Computes odds off the drawing thread. Only the newest request matters.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::forecaster::{ForecastAnswer, ForecastTask};
use crate::anydice::Progress;
use crate::chart::Luck;
use crate::engine::{Cause, Error, Options, Plan, Report};
use crate::game::{Program, ProgramError, ProgramOdds};
use crate::probability::meter::Watch;
use crate::store::Entry;

/// The most time spent on the fractions that the chart's cursor shows.
const FRACTION_TIME: Duration = Duration::from_secs(2);

/// A job that runs longer has an estimate begun beside it. One huge roll can take most of 100 ms.
const HEAD_START: Duration = Duration::from_millis(4);

/// Odds that come sooner get no estimate first, so that the chart does not flicker.
const PATIENCE: Duration = Duration::from_millis(25);

/// A job that has nothing to show by then says that it is computing.
const NOTICEABLE: Duration = Duration::from_millis(80);

/// The units of work behind each estimate in turn. Each step halves the margin.
const ROUGH_WORK: [u64; 6] = [750_000, 3_000_000, 12_000_000, 48_000_000, 192_000_000, 768_000_000];

/// Room for the most deeply nested formula.
const STACK: usize = 64 << 20;

pub enum Job {
    Odds(Arc<Plan>),
    Fractions(Arc<Plan>),
    /// Two results against each other.
    Grid(Arc<Plan>, [usize; 2]),
    Luck(Vec<Entry>),
    /// A program, and where to note its progress.
    Program(Program, Arc<Mutex<Progress>>),
    /// Only stops the job before it.
    Rest,
}

pub enum Answer {
    /// The job is taking a while.
    Slow,
    /// An estimate, with better odds still to come.
    Rough(Report),
    Odds(Result<Report, Error>),
    Fractions(Report),
    Luck(Option<Luck>),
    Program(Result<ProgramOdds, ProgramError>),
    /// The answer to a forecast task, whose ids are counted apart.
    Found(ForecastAnswer),
}

pub struct Request {
    pub id: u64,
    pub job: Job,
}

impl Job {
    pub fn run(self, watch: Watch) -> Option<Answer> {
        match self {
            Self::Odds(plan) => Some(Answer::Odds(match plan.odds(Options::default(), watch) {
                // A chart with a wide margin says more than none.
                Err(error) if error.cause == Cause::TooMuchWork => {
                    plan.rough_odds(ROUGH_WORK[ROUGH_WORK.len() - 1], watch)
                }
                odds => odds,
            })),
            Self::Grid(plan, places) => Some(Answer::Odds(plan.grid(places, watch))),
            Self::Fractions(plan) => {
                let options = Options { fractions: true, ..Options::default() };
                let start = Instant::now();
                let mut in_time = |work| start.elapsed() < FRACTION_TIME && watch(work);
                plan.odds(options, &mut in_time).ok().map(Answer::Fractions)
            }
            Self::Luck(entries) => Some(Answer::Luck(Luck::measure(&entries, watch))),
            Self::Program(program, noted) => {
                Some(Answer::Program(program.odds(Options::default(), &mut |progress| {
                    noted.lock().iter_mut().for_each(|noted| **noted = progress);
                    watch(progress.work)
                })))
            }
            Self::Rest => None,
        }
    }
}

/// Hands over ever sharper estimates, until they get no better or `watch` says stop.
pub fn sharpen(plan: &Plan, watch: Watch, deliver: &mut dyn FnMut(Report)) {
    let mut best = f64::INFINITY;
    for work in ROUGH_WORK {
        let Ok(report) = plan.rough_odds(work, watch) else { return };
        let margin = report.margin().unwrap_or(0.0);
        if margin < best {
            best = margin;
            deliver(report);
        } else if margin < 0.01 {
            return;
        }
    }
}

#[derive(Clone)]
pub struct Worker {
    /// Takes an answer with the id of its request.
    deliver: Arc<dyn Fn(u64, Answer) + Send + Sync>,
    newest: Arc<AtomicU64>,
}

impl Worker {
    pub fn new(deliver: impl Fn(u64, Answer) + Send + Sync + 'static) -> Self {
        Self { deliver: Arc::new(deliver), newest: Arc::default() }
    }

    /// Cancels whatever is being computed. Each job has a thread of its own, so that a new one
    /// does not wait while a stale one frees its memory.
    pub fn ask(&self, Request { id, job }: Request) -> io::Result<()> {
        self.newest.store(id, Ordering::Relaxed);
        let plan = if let Job::Odds(plan) = &job { Some(plan.clone()) } else { None };
        // Nothing is ever sent: the channel closes as the job ends.
        let (running, ended) = mpsc::channel();
        self.spawn(move |worker| {
            let answer = job.run(&mut |_| worker.wants(id));
            drop(running);
            answer.into_iter().for_each(|answer| worker.send(id, answer));
        })?;
        self.spawn(move |worker| worker.fill_the_wait(id, plan.as_deref(), &ended))
    }

    /// Another worker with the same way back, whose jobs do not cancel this one's.
    pub fn sibling(&self) -> Self {
        Self { deliver: self.deliver.clone(), newest: Arc::default() }
    }

    /// Cancels whatever is being computed, as `ask` does.
    pub fn start_task(&self, id: u64, task: ForecastTask) -> io::Result<()> {
        self.newest.store(id, Ordering::Relaxed);
        self.spawn(move |worker| {
            task.run(&|| !worker.wants(id), |found| worker.send(id, Answer::Found(found)))
        })
    }

    /// Gives the chart something to show while the job `id` runs.
    fn fill_the_wait(&self, id: u64, plan: Option<&Plan>, ended: &Receiver<()>) {
        let start = Instant::now();
        let outlasts = |time: Duration| {
            ended.recv_timeout(time.saturating_sub(start.elapsed()))
                == Err(RecvTimeoutError::Timeout)
        };
        if !outlasts(HEAD_START) {
            return;
        }
        let mut slow_after = Some(NOTICEABLE);
        if let Some(plan) = plan {
            let mut watch = |_| {
                if slow_after.take_if(|time| *time <= start.elapsed()).is_some() {
                    self.send(id, Answer::Slow);
                }
                self.wants(id) && ended.try_recv() == Err(TryRecvError::Empty)
            };
            sharpen(plan, &mut watch, &mut |report| {
                if outlasts(PATIENCE) {
                    self.send(id, Answer::Rough(report));
                }
            });
        }
        if slow_after.is_some_and(outlasts) {
            self.send(id, Answer::Slow);
        }
    }

    fn spawn(&self, work: impl FnOnce(Self) + Send + 'static) -> io::Result<()> {
        let (worker, thread) = (self.clone(), thread::Builder::new());
        thread.name("odds".into()).stack_size(STACK).spawn(|| work(worker)).map(drop)
    }

    fn wants(&self, id: u64) -> bool {
        self.newest.load(Ordering::Relaxed) == id
    }

    fn send(&self, id: u64, answer: Answer) {
        if self.wants(id) {
            (self.deliver)(id, answer);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{NoNames, plan};

    #[test]
    fn estimates_sharpen_and_stay_within_their_margins() {
        let (plan, mut reports) = (plan("200d200kh100", &NoNames).unwrap(), Vec::new());
        let mut watch = |work| work < 2 * ROUGH_WORK[3];
        sharpen(&plan, &mut watch, &mut |report| reports.push(report));
        assert!(reports.len() >= 3 && reports.is_sorted_by(|a, b| a.margin() > b.margin()));
        let last = &reports[reports.len() - 1].groups[0].series[0].odds;
        for report in &reports {
            let odds = &report.groups[0].series[0].odds;
            assert!((odds.at_least(last.median) - 0.5).abs() <= 2.0 * odds.margin.unwrap());
        }
    }

    #[test]
    fn an_estimate_stops_inside_one_huge_roll() {
        let plan = plan("largest_set(900000d900000kh450000)", &NoNames).unwrap();
        let mut last = 0;
        let stopped = plan.rough_odds(0, &mut |work| {
            last = work;
            work < 1_000_000
        });
        assert_eq!(stopped.unwrap_err().cause, Cause::Interrupted);
        assert!(last < 1_200_000, "it went on to {last}");
    }
}
