# Run with: promtool test rules deploy/prometheus/alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: retries that succeed raise nothing at any time
    interval: 1m
    input_series:
      - {series: 'onceward_attempts_total{service="orders", type="order.submit", attempt="first"}', values: 0+10x90}
      - {series: 'onceward_attempts_total{service="orders", type="order.submit", attempt="repeat"}', values: 0+50x10 500x80}
      - {series: 'onceward_budgets_exhausted_total{service="orders", type="order.submit"}', values: 0x90}
      - {series: 'onceward_deliveries{service="orders", state="pending"}', values: 0 40x10 0x80}
      - {series: 'onceward_deliveries{service="orders", state="failed"}', values: 0x90}
      - {series: 'onceward_oldest_unresolved_seconds{service="orders"}', values: 0+60x11 0x80}
      - {series: 'onceward_errors_open{service="billing"}', values: 0 40x10 0x80}
      - {series: 'onceward_errors_needing_decision{service="billing"}', values: 0x90}
      - {series: 'onceward_healthy{service="orders", role="relay"}', values: 1 0 0 1x88}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[90m])', eval_time: 90m, exp_samples: []}

  - name: a spent budget that late evidence settles raises nothing
    interval: 1m
    input_series:
      - {series: 'onceward_budgets_exhausted_total{service="orders", type="order.submit"}', values: 0 0 1x30}
      - {series: 'onceward_deliveries{service="orders", state="uncertain"}', values: 0 0 1 0x30}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[30m])', eval_time: 30m, exp_samples: []}

  - name: exhausted work pages until it is decided, and replicas count once
    interval: 1m
    input_series:
      - {series: 'onceward_budgets_exhausted_total{service="orders", type="order.submit"}', values: 0 0 1x90}
      - {series: 'onceward_deliveries{service="orders", state="failed", instance="a"}', values: 0 0 1x60 0x30}
      - {series: 'onceward_deliveries{service="orders", state="failed", instance="b"}', values: 0 0 1x60 0x30}
    alert_rule_test:
      - alertname: OncewardBudgetExhausted
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: page, service: orders, type: order.submit}
            exp_annotations:
              summary: "orders has given up on order.submit. Run: onceward ops list --state failed,uncertain"
      - alertname: OncewardDeliveriesNeedDecision
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: page, service: orders, state: failed}
            exp_annotations:
              summary: "orders has 1 failed. Run: onceward ops list --state failed"
      - {alertname: OncewardDeliveriesNeedDecision, eval_time: 65m, exp_alerts: []}

  - name: stuck work and parked messages page
    interval: 1m
    input_series:
      - {series: 'onceward_oldest_unresolved_seconds{service="orders"}', values: 0+60x30}
      - {series: 'onceward_errors_needing_decision{service="billing"}', values: 0 3x30}
    alert_rule_test:
      - alertname: OncewardWorkStuck
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: page, service: orders}
            exp_annotations:
              summary: "An operation of orders has been unresolved for over 15 minutes. Run: onceward status"
      - alertname: OncewardMessagesNeedDecision
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: page, service: billing}
            exp_annotations:
              summary: "billing has parked 3. Run: onceward errors groups"

  - name: it pages when every replica is unhealthy or gone, and not for one of two
    interval: 1m
    input_series:
      - {series: 'onceward_healthy{service="orders", role="relay"}', values: 1 0x20}
      - {series: 'onceward_healthy{service="billing", role="consumer"}', values: 1 1 stale}
      - {series: 'onceward_healthy{service="billing", role="relay", instance="a"}', values: 1 0x20}
      - {series: 'onceward_healthy{service="billing", role="relay", instance="b"}', values: 1x21}
    alert_rule_test:
      - alertname: OncewardNoHealthyWorker
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: page, service: orders, role: relay}
            exp_annotations:
              summary: "orders has no healthy relay. Run: onceward doctor"
          - exp_labels: {severity: page, service: billing, role: consumer}
            exp_annotations:
              summary: "billing has no healthy consumer. Run: onceward doctor"

  - name: conflicts and lasting repeats are tickets
    interval: 1m
    input_series:
      - {series: 'onceward_conflicts_total{service="billing"}', values: 0 0 1x10}
      - {series: 'onceward_attempts_total{service="orders", type="order.submit", attempt="first"}', values: 0+10x70}
      - {series: 'onceward_attempts_total{service="orders", type="order.submit", attempt="repeat"}', values: 0+5x70}
    alert_rule_test:
      - alertname: OncewardConflict
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: ticket, service: billing}
            exp_annotations:
              summary: "billing got two payloads under one ID. Run: onceward errors list --reason conflict"
      - alertname: OncewardManyRepeats
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: ticket, service: orders, type: order.submit}
            exp_annotations:
              summary: "Over a fifth of the attempts at order.submit from orders are repeats. Run: onceward status"

  - name: a receiver's loss pages until it is brought back, and so does a shared name
    interval: 1m
    input_series:
      - {series: 'onceward_lost_by_receiver{service="orders", destination="billing", instance="a"}', values: 0 200x9 0x10}
      - {series: 'onceward_lost_by_receiver{service="orders", destination="billing", instance="b"}', values: 0 200x9 0x10}
      - {series: 'onceward_name_shared{service="orders", destination="billing"}', values: 0 1x9 0x10}
      - {series: 'onceward_breakers_open{service="orders", type="card.charge"}', values: 0 1x9 0x10}
    alert_rule_test:
      - alertname: OncewardBreakerOpen
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: ticket, service: orders, type: card.charge}
            exp_annotations:
              summary: "The destination of card.charge from orders keeps failing. Run: onceward status"
      - alertname: OncewardReceiverLostOperations
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: page, service: orders, destination: billing}
            exp_annotations:
              summary: "billing has lost 200 completed operations from orders. Run: onceward reconcile --to billing"
      - alertname: OncewardReceiverLostOperations
        eval_time: 15m
      - alertname: OncewardNameShared
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: page, service: orders, destination: billing}
            exp_annotations:
              summary: "Two live databases use the name orders or billing. Run: onceward status"
