//! What the fuzzer chooses: calls, and their arguments.

use libfuzzer_sys::arbitrary::{self, Arbitrary, Unstructured};

/// Mostly a small number, which the library accepts; sometimes an extreme or any at all.
#[derive(Debug, Clone, Copy)]
pub struct Number(pub i64);

impl Arbitrary<'_> for Number {
    fn arbitrary(input: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        const EXTREMES: [i64; 7] = [-1, -2, 1 << 32, u32::MAX as i64, 1 << 36, i64::MIN, i64::MAX];
        Ok(Self(match input.arbitrary::<u8>()? {
            small @ 0..128 => (small % 4).into(),
            medium @ 128..248 => (medium - 128).into(),
            255 => input.arbitrary()?,
            extreme => EXTREMES[usize::from(extreme - 248)],
        }))
    }
}

/// Selects one of the ids given out so far, which may have ended, or one of a few names.
pub type Pick = u8;

#[derive(Debug, Arbitrary)]
pub enum Call {
    Wait(Number),
    Reopen([Number; 9], u8),
    Close,
    ReadGroup(u8),
    Configure(Option<Pick>, Pick, Option<Vec<u8>>),
    AddTopic(Pick, bool, bool),
    RemoveTopic(Pick),
    SetLeaders(Pick, Number, Vec<[Number; 2]>),
    AcquireSet(Vec<Pick>),
    ReleaseSet(Pick),
    AddQueue(Pick, Pick),
    AddQueues(Pick, Vec<Pick>),
    RemoveQueue(Pick),
    SetActive(Pick, Number),
    SetLastOwner(Pick, Pick),
    Seek(Pick),
    ReadQueue(Pick, u8),
    Report(Pick, [Number; 8], Option<Pick>),
    ReportLoss(Pick, Number, Number),
    Committed(Pick, Number),
    HandedBack(Pick),
    Offer(Pick, Vec<[Number; 4]>),
    /// Few keys, so that events share them.
    OfferKeyed(Pick, Vec<([Number; 4], bool, bool)>),
    DiscardKey(Pick, bool),
    WithdrawKey(Pick, bool),
    OfferFirst(Pick, [Number; 4]),
    OfferNext(Pick, [Number; 4]),
    SetUnoffered(Pick, Number),
    Retry(Pick, Number),
    Discard(Pick, Number),
    RetryAll(Pick),
    DiscardAll(Pick),
    Reject(Pick),
    NackWithDelay(Pick, Number),
    AddConsumer(Pick),
    Join(Vec<Pick>, Pick),
    KeepAlive(Pick, Pick),
    Heartbeat(Pick),
    SetDoneAtPoll(Pick, Number),
    Leave(Pick),
    Unsubscribe(Pick, Pick),
    Evict(Pick),
    Release(Pick, Number),
    ForgetIdle,
    NextWoken,
    AcknowledgeLosses,
    ReadConsumer(Pick, u8),
    Find(Pick, Pick, u8),
    Settle(u8, Vec<Pick>),
    Resize(Pick, Number),
    NackPartlyRead(Pick, Number),
    Run(Pick, Pick, [Number; 6], u8),
    Begin(Pick, Pick, [Number; 6]),
    Plan(Pick, [Number; 8], Option<Pick>),
    Next(Pick),
    Admit(Pick, [Number; 3]),
    TrySend(Pick),
    Finish(Pick, u8),
    Cancel(Pick),
}
