# The pipeline up to its reports. `headsmith run` adds the gate and the release, so
# `dvc repro` and `dvc exp run` never change what is in production.
vars:
  - tasks: [effectiveness, ranking, key_sentences, compression]

stages:
  # DVC can't see installed code or --set, so this stage writes down what the others depend on.
  prepare:
    foreach: ${tasks}
    do:
      cmd: headsmith step prepare ${item}
      always_changed: true
      params:
        - params.yaml:
      outs:
        - build/${item}/plan
  label:
    foreach: ${tasks}
    do:
      cmd: headsmith step label ${item}
      deps:
        - build/${item}/plan/code.txt
        - build/${item}/plan/labelling.json
        - data
      outs:
        - build/${item}/labels
  tune:
    foreach: ${tasks}
    do:
      cmd: headsmith step tune ${item}
      deps:
        - build/${item}/plan/code.txt
        - build/${item}/plan/training.json
        - build/${item}/labels
      outs:
        - build/${item}/study
  train:
    foreach: ${tasks}
    do:
      cmd: headsmith step train ${item}
      deps:
        - build/${item}/plan/code.txt
        - build/${item}/plan/training.json
        - build/${item}/labels
        - build/${item}/study
      outs:
        - build/${item}/model
  evaluate:
    foreach: ${tasks}
    do:
      cmd: headsmith step evaluate ${item}
      deps:
        - build/${item}/plan/code.txt
        - build/${item}/labels
        - build/${item}/model
      outs:
        - reports/${item}/details
        - reports/${item}/report.html
      metrics:
        - reports/${item}/metrics.json
      plots:
        - reports/${item}/roc:
            x: false_positive_rate
            y: true_positive_rate
        - reports/${item}/calibration:
            x: predicted
            y: observed
  drift:
    foreach: ${tasks}
    do:
      cmd: headsmith step drift ${item}
      deps:
        - build/${item}/plan/code.txt
        - build/${item}/labels
      outs:
        - reports/${item}/drift.html
