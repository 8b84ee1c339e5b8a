format: 1
handles:
  jar_t: {free: [jar_drop, jar_drop_all]}
  lid_t: {free: lid_drop, parent: [lid_t, jar_t]}
  ticket_t: {free: ticket_return, automatic: false}
  plan_t: {free: plan_drop}
  block: {memory: device, free: block_drop}
  absent_t: {free: absent_drop, optional: true}
rules:
  - {match: {parameter: jars}, set: {length: count}}
  - {match: {parameter: smashed}, set: {ownership: freed}}
  - {match: {function: [jar_newest, lid_jar]}, set: {ownership: borrowed}}
  - {match: {parameter: made}, set: {direction: out, even_on_failure: true}}
  - {match: {parameter: beside}, set: {direction: out}}
  - {match: {parameter: listed}, set: {direction: out, length: count, query: count, result: hidden}}
  - {match: {function: lid_make_for}, set: {parent: chosen}}
  - {match: {parameter: under}, set: {nullable: true}}
  - {match: {function: plan_show, parameter: plan}, set: {nullable: true}}
  - {match: {function: plan_make}, set: {nullable: true}}
  - {match: {function: block_make, parameter: block}, set: {direction: out, space: [host, device], handle: block, size: size}}
  - {match: {function: block_clear, parameter: block}, set: {space: device, at_least: size}}
