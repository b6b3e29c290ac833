"""The one way that every intercepted call takes: chosen, run, mended, rescued, counted and verified.

Each step of the probe's own is a hook, so that a fault in one costs the call nothing but its route.
"""

import functools
import sys
import traceback
from collections.abc import Sequence
from types import FrameType
from typing import Any

from . import policy, route, verify
from .base import config, cuda, interruptions, messages
from .base.hooks import hook, leave_out_of_traceback, unseen
from .guards import Guard
from .policy.cliffs import IS_REPEATED
from .policy.default import Decision
from .record import calls, sites
from .record.ownership import PLUMBING
from .request import (
    FALLBACK,
    GPU,
    KEPT,
    NOT_ACCELERATED,
    NOT_REWRITTEN,
    REWRITTEN_FOR_THE_CPU,
    Outcome,
    Request,
)
from .route import AnsweredOnCpu, CannotBeRepeated, Kept, Rewritten, Route

_UNANSWERED: Any = object()
_AFTER_A_FAULT = Decision(KEPT, "a fault of accelrun's own")


class _Call(calls.Call):
    #: What was decided for the route that the call is reported by.
    decision: Decision | None = None
    route: Route | None = None
    check: verify.Check | None = None


@unseen
def dispatch(request: Request) -> Outcome:
    """Try the call's routes in order of cost. The last way is always the call as written."""
    thread = calls.local.thread
    outer, call, result = thread.call, None, _UNANSWERED
    try:
        try:
            call = _open(request, sys._getframe().f_back)
            if call is not None and request.accelerator is not None:
                result = _try_routes(call)
            if result is _UNANSWERED:
                result = request.as_written()
        except BaseException as error:
            if call is not None:
                _close(call, None, error)
            leave_out_of_traceback(error)
            raise
        if call is None:
            return Outcome(result, NOT_ACCELERATED, None)
        outcome = Outcome(result, call.side, call.reason)
        _close(call, outcome, None)
        return outcome
    finally:
        # A signal handler can raise wherever a function is called, and these lines call none.
        left_open, thread.call = thread.call, outer
        if left_open is not outer and left_open is not None and left_open.running is not None:
            left_open.running[0] -= 1.0


@hook
def _open(request: Request, caller: FrameType | None) -> _Call | None:
    if calls.local.thread.aside or not calls.has_begun():
        return None
    if config.current.in_kernel and not calls.in_main_process():
        policy.follow_the_cell()
    if config.current.synchronize and not request.is_frame_call:
        cuda.synchronize()
    call = _Call(request, sites.of_caller(caller))
    request.is_by_library = request.is_frame_call and call.site.through != PLUMBING
    if request.accelerator is None:
        call.go_to(NOT_ACCELERATED, None)
    return call


def _try_routes(call: _Call) -> Any:
    """If none answers, the call gets the reason of the cheapest on the GPU, and that of any rewrite."""
    passed_over = not_rewritten = None
    for each in route.for_call(call.request, policy.current.seconds_on_gpu) or ():
        decision = _decide(each, call.request) or _AFTER_A_FAULT
        if decision.is_to_try:
            _set_off(call, each, decision)
            if not policy.current.runs_routes:
                return _UNANSWERED
            result, decision = _attempt(call, each, decision)
            if result is not _UNANSWERED:
                return result
        if each.needs_gpu:
            passed_over = passed_over or (each, decision)
        elif decision.side == FALLBACK:
            not_rewritten = not_rewritten or decision.reason
    if passed_over is None:
        # No route leads to the GPU, so the call is only timed.
        call.request.accelerator = call.rewritten_as = call.check = call.route = None
        call.go_to(NOT_ACCELERATED, None)
        return _UNANSWERED
    each, decision = passed_over
    if not each.falls_back:
        decision = decision._replace(side=KEPT)
    if not_rewritten:
        reason = f"{str(decision.reason).removesuffix('.')}. {NOT_REWRITTEN} {not_rewritten}"
        decision = decision._replace(reason=reason)
    _set_off(call, each, decision)
    has_shortcut = decision.guards and decision.guards[0].shortcut and policy.current.runs_routes
    return _take_shortcut(each, call.request, decision.guards[0]) if has_shortcut else _UNANSWERED


@hook
def _decide(each: Route, request: Request) -> Decision:
    return policy.current.decide(each, request)


@hook
def _set_off(call: _Call, each: Route, decision: Decision) -> None:
    call.route, call.decision, call.check = each, decision, None
    call.rewritten_as = each.rewrites_as if decision.is_to_try else None
    if not policy.current.runs_routes:
        # A forecast needs the time that the call takes on the CPU, and no more.
        call.restart_clock()
    elif decision.side == GPU and not cuda.usable():
        # An accelerator answers some questions on the host. With no GPU, these are no GPU calls.
        call.side, call.reason = GPU, None
        return
    call.go_to(decision.side, decision.reason)
    if config.current.verify and decision.is_to_try and call.origin == "user" and call.request.reported:
        with call.paused():
            call.check = verify.Check(functools.partial(each.twin, call.request))


def _attempt(call: _Call, each: Route, decision: Decision) -> tuple[Any, Decision]:
    """Returns the answer, or else why the route has given none."""
    request, guards = call.request, decision.guards
    try:
        result = each.run(_prepared(request, guards) if guards else request)
        if type(result) is AnsweredOnCpu:
            _set_off(call, each, Decision(FALLBACK, result.reason))
            return result.result, decision
        if type(result) is Rewritten:
            call.side, call.reason = (GPU, None) if result.is_on_gpu else (KEPT, REWRITTEN_FOR_THE_CPU)
            call.rewritten_as, result = result.how, result.result
        return each.deliver(request, _mended(each, request, result, guards) if guards else result), decision
    except Kept as kept:
        return _UNANSWERED, Decision(KEPT, str(kept))
    except CannotBeRepeated as failure:
        raise failure.__cause__ or failure from None
    except Exception as error:
        interruptions.pass_on(error)
        if request.names_gpu or (each.calls_back and _is_from_users_code(error)):
            raise
        reason = _explain(each, request, error)
        if reason is None and not policy.current.corrects:
            raise
        # If the mistake is the script's, the call as written raises it again, in the library's own words.
        return _UNANSWERED, Decision(FALLBACK, reason or _AFTER_A_FAULT.reason)


@hook
def _explain(each: Route, request: Request, error: Exception) -> str | None:
    refusal = each.refusal_in(request, error)
    culprit = "the GPU" if each.needs_gpu else "the rewrite"
    return refusal or (f"{culprit} raised {each.describe(error)}" if policy.current.corrects else None)


def _is_from_users_code(error: Exception) -> bool:
    return any(sites.is_users(frame) for frame, _ in traceback.walk_tb(error.__traceback__))


def _prepared(request: Request, guards: Sequence[Guard]) -> Request:
    for guard in guards:
        try:
            request = request.with_first(guard.prepare) if guard.prepare else request
        except Exception as error:
            raise _spoilt_by(guard, error) from None
    return request


def _mended(each: Route, request: Request, result: Any, guards: Sequence[Guard]) -> Any:
    with each.mending(request) as request:
        for guard in guards:
            try:
                result = guard.mend(request, result) if guard.mend else result
                is_wrong = guard.is_wrong and guard.is_wrong(request, result)
            except Exception as error:
                raise _spoilt_by(guard, error) from None
            if is_wrong:
                raise Kept(guard.why)
    return result


def _spoilt_by(guard: Guard, error: Exception) -> Kept:
    interruptions.pass_on(error)
    return Kept(guard.why)


def _take_shortcut(each: Route, request: Request, guard: Guard) -> Any:
    with interruptions.errors_ignored(), each.mending(request) as current:
        if guard.shortcut and (result := guard.shortcut(current)) is not NotImplemented:
            return each.deliver(request, result)
    return _UNANSWERED


@hook
def _close(call: _Call, outcome: Outcome | None, error: BaseException | None) -> None:
    call.close()
    request, side, result = call.request, call.side, outcome and outcome.result
    if outcome is not None:
        request.remember(outcome)
    if isinstance(error, StopIteration):
        return
    was_stopped = error is not None and (
        not isinstance(error, Exception) or interruptions.is_from_signal_handler(error)
    )
    has_failed = error is not None and not was_stopped and request.accelerator is not None
    if has_failed:
        call.side, call.reason, call.rewritten_as = "failed", messages.describe(error), None
    elif side == GPU and policy.current.runs_routes and not cuda.usable():
        return
    is_worth_counting = request.is_worth_counting(None if error else side, result)
    if call.is_counted and is_worth_counting and (call.rewritten_as or not request.counts_only_if_rewritten):
        if call.route and call.decision and not has_failed:
            policy.current.note_costs(call, call.route, call.decision)
        call.count("stopped" if was_stopped else "call")
    if call.reason == IS_REPEATED and call.outer is None and call.origin == "user":
        request.expect_more(calls.Again(call, call.is_counted and is_worth_counting))
    if call.check is not None and not was_stopped:
        call.check.finish(str(request.reported), call.site, result, error, is_worth_counting)
