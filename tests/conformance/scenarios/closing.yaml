format: 1
rules:
  - {match: {parameter: [added, jars]}, set: {free_while_kept: true}}
  - {match: {parameter: climber}, set: {user_data: user, scope: call}}
  - {match: {parameter: watcher}, set: {user_data: user, kept_by: twig}}
