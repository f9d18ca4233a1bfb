format_version: 1
name: city
description: Every key of version 1.
sumocfg: city/city.sumocfg
end_s: 60
warmup_s: 5
demand_scale: 1.2
signals: [A0]
rules: {min_green_s: 7, yellow_s: 3, red_clearance_s: 1, max_cycle_s: 100, phase_order: fixed, combine_phases: true}
loops: auto
sensing: loops
incidents:
  - {lane: top0A0_0, begin_s: 20, end_s: 30, closed: true}
  - {edge: A0right0, begin_s: 40, speed_m_s: 5}
detector_faults:
  - {kind: dead, share: 0.1}
  - {kind: missed, loops: [left0A0_0@stop], miss_rate: 0.3}
fleet: {driver: models/idm, av_policy: models/av, av_share: 0.5}
sumo_options: {step-length: 0.5}
