# Alerts for Onceward's relays and consumers. `page` means that work has stopped and will not go on
# without a person. A retry that succeeds pages nobody.
#
# All replicas read their gauges from the same database, so the rules take the max of a gauge. Each
# process has its own counters, so the rules take their sum.
groups:
  - name: onceward
    rules:
      - alert: OncewardBudgetExhausted
        # A late receipt can still complete such a delivery, so page only if one is still stopped.
        expr: |
          sum by (service, type) (increase(onceward_budgets_exhausted_total[30m])) > 0
          and on (service) onceward_deliveries{state=~"failed|uncertain"} > 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.service }} has given up on {{ $labels.type }}. Run: onceward ops list --state failed,uncertain"

      - alert: OncewardDeliveriesNeedDecision
        expr: max by (service, state) (onceward_deliveries{state=~"failed|uncertain"}) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.service }} has {{ $value }} {{ $labels.state }}. Run: onceward ops list --state {{ $labels.state }}"

      - alert: OncewardWorkStuck
        expr: max by (service) (onceward_oldest_unresolved_seconds) > 15 * 60
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "An operation of {{ $labels.service }} has been unresolved for over 15 minutes. Run: onceward status"

      - alert: OncewardMessagesNeedDecision
        # This leaves out the open errors that are about to be retried, which are most of them.
        expr: max by (service) (onceward_errors_needing_decision) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.service }} has parked {{ $value }}. Run: onceward errors groups"

      - alert: OncewardReceiverLostOperations
        expr: max by (service, destination) (onceward_lost_by_receiver) > 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.destination }} has lost {{ $value }} completed operations from {{ $labels.service }}. Run: onceward reconcile --to {{ $labels.destination }}"

      - alert: OncewardNameShared
        expr: max by (service, destination) (onceward_name_shared) > 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "Two live databases use the name {{ $labels.service }} or {{ $labels.destination }}. Run: onceward status"

      - alert: OncewardNoHealthyWorker
        # The second line catches workers that have vanished, and so report nothing.
        expr: |
          max by (service, role) (onceward_healthy) == 0
          or (max by (service, role) (max_over_time(onceward_healthy[1d])) unless max by (service, role) (onceward_healthy)) * 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.service }} has no healthy {{ $labels.role }}. Run: onceward doctor"

      - alert: OncewardBreakerOpen
        expr: max by (service, type) (onceward_breakers_open) > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "The destination of {{ $labels.type }} from {{ $labels.service }} keeps failing. Run: onceward status"

      - alert: OncewardConflict
        expr: sum by (service) (increase(onceward_conflicts_total[1h])) > 0
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.service }} got two payloads under one ID. Run: onceward errors list --reason conflict"

      - alert: OncewardManyRepeats
        expr: |
          sum by (service, type) (rate(onceward_attempts_total{attempt="repeat"}[15m]))
          / sum by (service, type) (rate(onceward_attempts_total[15m])) > 0.2
        for: 1h
        labels: {severity: ticket}
        annotations:
          summary: "Over a fifth of the attempts at {{ $labels.type }} from {{ $labels.service }} are repeats. Run: onceward status"
