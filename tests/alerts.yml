# For `promtool test rules`: each alert is silent at first, and then fires.
rule_files: [../packaging/weir-alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'weir_group_unacknowledged_losses{group="g",instance="a"}', values: '0 2 0' }
    alert_rule_test:
      - { alertname: WeirEntriesLost, eval_time: 2m, exp_alerts: [] }
      - alertname: WeirEntriesLost
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: critical, group: g, instance: a }
            exp_annotations:
              summary: 'Group g has lost entries on a.'
              remedy: 'Fetch the rows with `weir replay` or a query, then run `weir acknowledge` on that node.'
  - interval: 1m
    input_series:
      - { series: 'weir_queue_status{group="g",topic="t",region="r"}', values: '2 2 3 3' }
      - { series: 'weir_queue_status{group="redeployed",topic="t",region="r"}', values: '5x3' }
    alert_rule_test:
      - { alertname: WeirRegionStalled, eval_time: 2m, exp_alerts: [] }
      - alertname: WeirRegionStalled
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, group: g, topic: t, region: r }
            exp_annotations:
              summary: 'Group g, topic t, r has a backlog and no commit.'
              remedy: 'Mend its consumer, or free the Region with `weir release`.'
  - interval: 1m
    input_series:
      - { series: 'weir_queue_status{group="g",topic="t",region="r"}', values: '3 3 4 4' }
    alert_rule_test:
      - { alertname: WeirRegionBlocked, eval_time: 2m, exp_alerts: [] }
      - alertname: WeirRegionBlocked
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, group: g, topic: t, region: r }
            exp_annotations:
              summary: 'Group g, topic t, r has an event that no consumer can receive.'
              remedy: 'Start a consumer with the frame that `weir status` names.'
  - interval: 1m
    input_series:
      - { series: 'weir_queue_status{group="g",topic="t",region="r",instance="a"}', values: '0x9' }
      - { series: 'weir_queue_status{group="g",topic="t",region="r",instance="b"}', values: '1 1 1 1 stale' }
    alert_rule_test:
      - { alertname: WeirRegionHasNoLeader, eval_time: 3m, exp_alerts: [] }
      - alertname: WeirRegionHasNoLeader
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: critical, group: g, topic: t, region: r }
            exp_annotations:
              summary: 'Group g, topic t, r is delivered by no node.'
              remedy: 'Start the DataNode that is down; see `show regions`.'
  - interval: 1m
    input_series:
      - { series: 'weir_group_fault{group="g",instance="a"}', values: '0 0 1 1' }
    alert_rule_test:
      - { alertname: WeirFault, eval_time: 1m, exp_alerts: [] }
      - alertname: WeirFault
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, group: g, instance: a }
            exp_annotations:
              summary: 'Group g has a fault on a.'
              remedy: 'Run `weir status` on that node.'
  - interval: 1m
    input_series:
      - { series: 'weir_active{instance="a"}', values: '1 1 1 stale' }
      - { series: 'weir_active{instance="b"}', values: '1x9' }
    alert_rule_test:
      - { alertname: WeirNodeSilent, eval_time: 2m, exp_alerts: [] }
      - alertname: WeirNodeSilent
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations:
              summary: 'Weir does not serve on a.'
              remedy: 'Start that DataNode, or run `weir status` on it.'
  - interval: 1m
    input_series:
      - { series: 'weir_topic_trend{group="g",topic="t",instance="a"}', values: '0 2 0 2 2' }
      - { series: 'weir_topic_trend{group="g",topic="t",instance="b"}', values: '1x9' }
      - { series: 'weir_topic_trend{group="redeployed",topic="t",instance="a"}', values: '2x4' }
      - { series: 'weir_topic_unattended_ms{group="redeployed",topic="t",instance="a"}', values: '0+60000x4' }
    alert_rule_test:
      - { alertname: WeirFallingBehind, eval_time: 3m, exp_alerts: [] }
      - alertname: WeirFallingBehind
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: warning, group: g, topic: t }
            exp_annotations:
              summary: 'Group g, topic t keeps falling behind.'
              remedy: 'Add consumers, or speed them up.'
  - interval: 1m
    input_series:
      - { series: 'weir_queue_retention_used_percent{group="g",topic="t",region="r",instance="a"}', values: '79 79 80 90' }
      - { series: 'weir_queue_retention_used_percent{group="h",topic="t",region="r",instance="a"}', values: '79 79 80 90' }
    alert_rule_test:
      - { alertname: WeirWalNearBound, eval_time: 1m, exp_alerts: [] }
      - alertname: WeirWalNearBound
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: 'The WAL that subscriptions hold on a nears its bound. Past it no row is lost, but rows may repeat.'
              remedy: 'Speed up or start the consumers with the largest backlog, or raise `wal-limit-mb`.'
  - interval: 1m
    input_series:
      - { series: 'weir_topic_unattended_ms{group="g",topic="t",instance="a"}', values: '0+60000x16' }
      - { series: 'weir_topic_lag{group="g",topic="t",instance="a"}', values: '0+10x16' }
      - { series: 'weir_topic_unattended_ms{group="g",topic="quiet",instance="a"}', values: '0+60000x16' }
      - { series: 'weir_topic_lag{group="g",topic="quiet",instance="a"}', values: '0x16' }
    alert_rule_test:
      - { alertname: WeirBacklogUnattended, eval_time: 15m, exp_alerts: [] }
      - alertname: WeirBacklogUnattended
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, group: g, topic: t }
            exp_annotations:
              summary: 'Group g, topic t has a backlog and has had no consumer for 15 minutes.'
              remedy: 'Start a consumer, or end the subscription with `weir unsubscribe`.'
  - interval: 1m
    input_series:
      - { series: 'weir_topic_unattended_ms{group="g",topic="t",instance="a"}', values: '0+60000x6' }
      - { series: 'weir_topic_expires_in_ms{group="g",topic="t",instance="a"}', values: '600000-60000x6' }
      - { series: 'weir_topic_unattended_ms{group="g",topic="for-ever",instance="a"}', values: '0+60000x6' }
    alert_rule_test:
      - { alertname: WeirSubscriptionExpiring, eval_time: 4m, exp_alerts: [] }
      - alertname: WeirSubscriptionExpiring
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: warning, group: g, topic: t }
            exp_annotations:
              summary: 'Group g, topic t has no consumer, and half of the time until it expires is gone.'
              remedy: 'Start a consumer, raise `subscription-expiry-ms`, or end the subscription with `weir unsubscribe`.'
  - interval: 1m
    input_series:
      - { series: 'weir_queue_parked{group="g",topic="t",region="r"}', values: '0 0 1 1' }
    alert_rule_test:
      - { alertname: WeirEventsParked, eval_time: 1m, exp_alerts: [] }
      - alertname: WeirEventsParked
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, group: g, topic: t, region: r }
            exp_annotations:
              summary: 'Group g, topic t, r has parked events.'
              remedy: 'Mend the consumer and run `weir retry`.'
  - interval: 1m
    input_series:
      - { series: 'weir_settings_fault{instance="a"}', values: '0 0 1 1' }
    alert_rule_test:
      - { alertname: WeirSettingsRefused, eval_time: 1m, exp_alerts: [] }
      - alertname: WeirSettingsRefused
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: 'The settings file of a is refused.'
              remedy: 'Run `weir settings` on that node.'
  - interval: 1m
    input_series:
      - { series: 'weir_settings_hash{cluster="c",instance="a"}', values: '7x20' }
      - { series: 'weir_settings_hash{cluster="c",instance="b"}', values: '7x7 8x12' }
    alert_rule_test:
      - { alertname: WeirSettingsDiffer, eval_time: 7m, exp_alerts: [] }
      - alertname: WeirSettingsDiffer
        eval_time: 14m
        exp_alerts:
          - exp_labels: { severity: warning, cluster: c }
            exp_annotations:
              summary: 'The nodes of c have different settings.'
              remedy: 'Compare `weir settings` on each.'
  - interval: 1m
    input_series:
      - { series: 'weir_queue_leader{group="g",topic="t",region="r",instance="a"}', values: '1x4' }
      - { series: 'weir_queue_leader{group="g",topic="t",region="r",instance="b"}', values: '_ _ 1 1' }
    alert_rule_test:
      - { alertname: WeirRegionHasTwoLeaders, eval_time: 2m, exp_alerts: [] }
      - alertname: WeirRegionHasTwoLeaders
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, group: g, topic: t, region: r }
            exp_annotations:
              summary: 'Group g, topic t, r is delivered by several nodes.'
              remedy: 'See `show regions`, and mend the network between the other node and the ConfigNode.'
  - interval: 1m
    input_series:
      - { series: 'weir_queue_failing_attempts{group="g",topic="t",region="r"}', values: '9 9 10 700' }
    alert_rule_test:
      - { alertname: WeirEventFailing, eval_time: 2m, exp_alerts: [] }
      - alertname: WeirEventFailing
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, group: g, topic: t, region: r }
            exp_annotations:
              summary: 'Group g, topic t, r has an event that keeps failing.'
              remedy: '`weir parked` names the device. Mend the consumer, or give the event up with `weir discard`.'
  - interval: 1m
    input_series:
      - { series: 'weir_node_faults{instance="a"}', values: '0 0 1 1' }
    alert_rule_test:
      - { alertname: WeirNodeFault, eval_time: 2m, exp_alerts: [] }
      - alertname: WeirNodeFault
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations:
              summary: 'Weir has a fault on a.'
              remedy: 'Run `weir status` on that node.'
  - interval: 1m
    input_series:
      - { series: 'weir_parts_off{instance="a"}', values: '0 0 4 4' }
    alert_rule_test:
      - { alertname: WeirPartsOff, eval_time: 2m, exp_alerts: [] }
      - alertname: WeirPartsOff
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: 'a goes without parts of Weir that it may need.'
              remedy: 'Run `weir status` on that node.'
  - interval: 1m
    input_series:
      - { series: 'weir_consumer_suspended_ms{group="g",consumer="c"}', values: '_ _ 90000 30000' }
    alert_rule_test:
      - { alertname: WeirConsumerSuspended, eval_time: 2m, exp_alerts: [] }
      - alertname: WeirConsumerSuspended
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, group: g, consumer: c }
            exp_annotations:
              summary: 'Group g, consumer c let a lease end without a commit.'
              remedy: 'Mend that consumer, and restart it.'
  - interval: 1m
    input_series:
      - { series: 'weir_queue_status{group="g",topic="t",region="r"}', values: '2x3' }
      - { series: 'weir_queue_lag{group="g",topic="t",region="r"}', values: '0 0 stale' }
      - { series: 'weir_queue_status{group="g",topic="t",region="follower"}', values: '0x3' }
    alert_rule_test:
      - { alertname: WeirLagUnknown, eval_time: 2m, exp_alerts: [] }
      - alertname: WeirLagUnknown
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, group: g, topic: t, region: r }
            exp_annotations:
              summary: 'The lag of group g, topic t, r is unknown.'
              remedy: 'Read the log of that node.'
