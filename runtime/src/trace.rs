//! W3C trace context. The headers are always passed on. With the `opentelemetry` feature, they also
//! link the sender's and the receiver's spans into one trace.

use tracing::Span;

/// The headers of a trace context.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceContext {
    /// This is well formed, so it holds only hex digits and hyphens.
    traceparent: String,
    tracestate: Option<String>,
}

impl TraceContext {
    /// A context from headers that somebody else wrote, if they are well formed.
    pub fn parse(traceparent: Option<String>, tracestate: Option<String>) -> Option<Self> {
        let traceparent = traceparent?;
        let is_hex =
            |part: &str| part.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        let is_well_formed = traceparent.split('-').map(str::len).eq([2, 32, 16, 2])
            && traceparent.split('-').all(is_hex);
        let tracestate = tracestate.filter(|state| {
            !state.is_empty() && !state.contains(|c: char| !matches!(c, ' '..='~'))
        });
        is_well_formed.then_some(Self { traceparent, tracestate })
    }

    /// The `traceparent` header.
    pub fn traceparent(&self) -> &str {
        &self.traceparent
    }

    /// The `tracestate` header, unless it is longer than W3C asks anyone to pass on. It is added
    /// to a follow-up operation on top of that operation's limit on headers, so it must be small.
    pub fn short_tracestate(&self) -> Option<&str> {
        self.tracestate.as_deref().filter(|state| state.len() <= 512)
    }

    /// The headers to send.
    pub fn headers(&self) -> impl Iterator<Item = (&'static str, &str)> {
        use onceward_protocol::envelope::{TRACEPARENT, TRACESTATE};
        let state = self.tracestate.as_deref().map(|state| (TRACESTATE, state));
        [(TRACEPARENT, self.traceparent.as_str())].into_iter().chain(state)
    }
}

/// Makes `span` a child of `parent`, and returns the context to pass on: the span's own if it is
/// being recorded, else the parent's.
pub fn continue_in(span: &Span, parent: Option<TraceContext>) -> Option<TraceContext> {
    if let Some(parent) = &parent {
        bridge::adopt(span, parent);
    }
    bridge::context_of(span).or(parent)
}

#[cfg(feature = "opentelemetry")]
mod bridge {
    use opentelemetry::Context;
    use opentelemetry::trace::{SpanContext, SpanId, TraceContextExt, TraceFlags, TraceId};
    use tracing::Span;
    use tracing_opentelemetry::OpenTelemetrySpanExt;

    use super::TraceContext;

    pub(super) fn adopt(span: &Span, parent: &TraceContext) {
        let header = parent.traceparent.as_str();
        let (Ok(trace), Ok(caller), Ok(flags)) = (
            TraceId::from_hex(&header[3..35]),
            SpanId::from_hex(&header[36..52]),
            u8::from_str_radix(&header[53..], 16),
        ) else {
            return;
        };
        let state =
            parent.tracestate.as_deref().and_then(|state| state.parse().ok()).unwrap_or_default();
        let remote = SpanContext::new(trace, caller, TraceFlags::new(flags), true, state);
        // This fails when nothing records spans, which is fine.
        let _ = span.set_parent(Context::new().with_remote_span_context(remote));
    }

    pub(super) fn context_of(span: &Span) -> Option<TraceContext> {
        let context = span.context();
        let span = context.span();
        let own = Some(span.span_context()).filter(|own| own.is_valid())?;
        let traceparent =
            format!("00-{}-{}-{:02x}", own.trace_id(), own.span_id(), own.trace_flags().to_u8());
        TraceContext::parse(Some(traceparent), Some(own.trace_state().header()))
    }
}

#[cfg(not(feature = "opentelemetry"))]
mod bridge {
    pub(super) fn adopt(_: &tracing::Span, _: &super::TraceContext) {}

    pub(super) fn context_of(_: &tracing::Span) -> Option<super::TraceContext> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_well_formed_traceparent_is_taken() {
        let sound = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        assert!(TraceContext::parse(Some(sound.into()), None).is_some());
        for header in
            [String::new(), sound.replace("01", "';"), format!("{sound}-x"), sound.to_uppercase()]
        {
            assert_eq!(TraceContext::parse(Some(header), None), None);
        }
    }
}
