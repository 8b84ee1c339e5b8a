format: 1
errors:
  lab_status:
    success: LAB_OK
    message: status_text
    detail: [jar_complaint, lid_jar]
    parameter: outcome
    exempt: last_status
    out_of_memory: LAB_NO_MEMORY
  step: {type: int, functions: step_with, success: [STEP_DONE, STEP_ROW], codes: 'STEP_.*', message: pack_error_text}
  packing: {functions: pack, predicate: is_pack_error, code: pack_error_code, codes: STEP_JAMMED, message: pack_error_text}
  system: {functions: [fail_quietly, stain_errno, fail_with_errno], failure: negative, code: errno}
  absent_status: {success: 0, optional: true}
rules:
  - {match: {function: poll_with}, set: {answers: LAB_BUSY}}
  - {match: {function: fail_with_errno}, set: {answers: EAGAIN}}
  - {match: {function: unchecked_status}, set: {check: none}}
  - {match: {function: other_step}, set: {check: step}}
  - {match: {function: shown_status}, set: {result: returned}}
  - {match: {parameter: tight}, set: {direction: out, length: count, query: count, tolerate: LAB_TOO_SMALL}}
