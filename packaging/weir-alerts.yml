# Prometheus alert rules for DataNodes that run with Weir. docs/operations.md has each remedy.
groups:
  - name: weir
    rules:
      - alert: WeirEntriesLost
        expr: weir_group_unacknowledged_losses > 0
        labels:
          severity: critical
        annotations:
          summary: 'Group {{ $labels.group }} has lost entries on {{ $labels.instance }}.'
          remedy: 'Fetch the rows with `weir replay` or a query, then run `weir acknowledge` on that node.'
      - alert: WeirRegionStalled
        expr: weir_queue_status == 3
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'Group {{ $labels.group }}, topic {{ $labels.topic }}, {{ $labels.region }} has a backlog and no commit.'
          remedy: 'Mend its consumer, or free the Region with `weir release`.'
      - alert: WeirRegionBlocked
        expr: weir_queue_status == 4
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'Group {{ $labels.group }}, topic {{ $labels.topic }}, {{ $labels.region }} has an event that no consumer can receive.'
          remedy: 'Start a consumer with the frame that `weir status` names.'
      - alert: WeirRegionHasNoLeader
        expr: max by (cluster, group, topic, region) (weir_queue_status) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: 'Group {{ $labels.group }}, topic {{ $labels.topic }}, {{ $labels.region }} is delivered by no node.'
          remedy: 'Start the DataNode that is down; see `show regions`.'
      - alert: WeirFault
        expr: weir_group_fault > 0 or weir_queue_fault > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'Group {{ $labels.group }} has a fault on {{ $labels.instance }}.'
          remedy: 'Run `weir status` on that node.'
      - alert: WeirNodeSilent
        expr: max_over_time(weir_active[1d]) unless weir_active == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'Weir does not serve on {{ $labels.instance }}.'
          remedy: 'Start that DataNode, or run `weir status` on it.'
      - alert: WeirRegionHasTwoLeaders
        expr: count by (cluster, group, topic, region) (weir_queue_leader) > 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'Group {{ $labels.group }}, topic {{ $labels.topic }}, {{ $labels.region }} is delivered by several nodes.'
          remedy: 'See `show regions`, and mend the network between the other node and the ConfigNode.'
      - alert: WeirEventFailing
        expr: weir_queue_failing_attempts >= 10
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'Group {{ $labels.group }}, topic {{ $labels.topic }}, {{ $labels.region }} has an event that keeps failing.'
          remedy: '`weir parked` names the device. Mend the consumer, or give the event up with `weir discard`.'
      - alert: WeirNodeFault
        expr: weir_node_faults > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'Weir has a fault on {{ $labels.instance }}.'
          remedy: 'Run `weir status` on that node.'
      - alert: WeirPartsOff
        expr: weir_parts_off > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} goes without parts of Weir that it may need.'
          remedy: 'Run `weir status` on that node.'
      - alert: WeirConsumerSuspended
        expr: weir_consumer_suspended_ms
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'Group {{ $labels.group }}, consumer {{ $labels.consumer }} let a lease end without a commit.'
          remedy: 'Mend that consumer, and restart it.'
      - alert: WeirLagUnknown
        expr: weir_queue_status > 0 unless weir_queue_lag
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'The lag of group {{ $labels.group }}, topic {{ $labels.topic }}, {{ $labels.region }} is unknown.'
          remedy: 'Read the log of that node.'
      - alert: WeirFallingBehind
        expr: max by (cluster, group, topic) (weir_topic_trend unless weir_topic_unattended_ms) == 2
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'Group {{ $labels.group }}, topic {{ $labels.topic }} keeps falling behind.'
          remedy: 'Add consumers, or speed them up.'
      - alert: WeirBacklogUnattended
        expr: max by (cluster, group, topic) (weir_topic_unattended_ms and weir_topic_lag > 0) > 15 * 60 * 1000
        labels:
          severity: warning
        annotations:
          summary: 'Group {{ $labels.group }}, topic {{ $labels.topic }} has a backlog and has had no consumer for 15 minutes.'
          remedy: 'Start a consumer, or end the subscription with `weir unsubscribe`.'
      - alert: WeirSubscriptionExpiring
        expr: min by (cluster, group, topic) (weir_topic_expires_in_ms <= weir_topic_unattended_ms)
        labels:
          severity: warning
        annotations:
          summary: 'Group {{ $labels.group }}, topic {{ $labels.topic }} has no consumer, and half of the time until it expires is gone.'
          remedy: 'Start a consumer, raise `subscription-expiry-ms`, or end the subscription with `weir unsubscribe`.'
      - alert: WeirWalNearBound
        expr: max by (cluster, instance) (weir_queue_retention_used_percent) >= 80
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'The WAL that subscriptions hold on {{ $labels.instance }} nears its bound. Past it no row is lost, but rows may repeat.'
          remedy: 'Speed up or start the consumers with the largest backlog, or raise `wal-limit-mb`.'
      - alert: WeirEventsParked
        expr: weir_queue_parked > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'Group {{ $labels.group }}, topic {{ $labels.topic }}, {{ $labels.region }} has parked events.'
          remedy: 'Mend the consumer and run `weir retry`.'
      - alert: WeirSettingsRefused
        expr: weir_settings_fault > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'The settings file of {{ $labels.instance }} is refused.'
          remedy: 'Run `weir settings` on that node.'
      - alert: WeirSettingsDiffer
        expr: min by (cluster) (weir_settings_hash) != max by (cluster) (weir_settings_hash)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: 'The nodes of {{ $labels.cluster }} have different settings.'
          remedy: 'Compare `weir settings` on each.'
