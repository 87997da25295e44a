# Example alert rules for `trainwatch serve`. prometheus.md explains the metrics.
groups:
  - name: trainwatch
    rules:
      - alert: TrainingCritical
        expr: trainwatch_finding{severity="critical"}
        labels:
          severity: page
        annotations:
          summary: "{{ $labels.run }}: {{ $labels.code }}"
      - alert: TrainingWarning
        expr: trainwatch_finding{severity="warning"}
        for: 10m
        labels:
          severity: ticket
        annotations:
          summary: "{{ $labels.run }}: {{ $labels.code }}"
      - alert: TrainingNodeSilent
        expr: trainwatch_node_up == 0 and on (instance) trainwatch_state{state=~"running|stalled"} == 1
        for: 2m
        labels:
          severity: page
        annotations:
          summary: "The probe on {{ $labels.node }} has gone silent"
      - alert: TrainingCheckpointOld
        expr: trainwatch_checkpoint_age_seconds > 4 * 3600 and on (instance, run) trainwatch_state{state="running"} == 1
        labels:
          severity: ticket
        annotations:
          summary: "{{ $labels.run }} has saved nothing for {{ $value | humanizeDuration }}"
      - alert: TrainwatchDown
        expr: up{job="trainwatch"} == 0
        for: 5m
        labels:
          severity: ticket
        annotations:
          summary: "trainwatch serve on {{ $labels.instance }} does not answer"
