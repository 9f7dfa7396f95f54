# Override any of these for one command with --set section.key=value.
format: 1

# The headlines' ISO 639 code. It decides the reading speed and the default encoder.
language: en

label:
  preset: default      # "paper" follows the effectiveness paper, and ignores the next three
  window_hours: 48     # clicks count for this long after publication
  max_gap_minutes: 30  # a longer gap between two views is not reading
  median_days: 28      # an article is compared with those of this many days before it
  reading_speed: null  # words a minute (zh, ja: characters); null follows the language
  # An article whose `kind` is one of these is not news, and gets no label. Any other kind does.
  other_kinds: [cartoon, comic, crossword, gallery, podcast, quiz, video]
  # From social posts to key sentences:
  min_posts: 2             # an article needs this many, so that the best has a rival
  min_virality: 2          # and its best this many reposts and likes, or repeats
  max_headline_share: 0.8  # a post with more of its wording from the headline is a paste
  min_alignment: 0.3       # a key sentence has at least this share of the post's wording
  # From headlines to compressions:
  min_words_found: 0.8     # the share of a headline's words that a sentence must have, in order

split:
  test_from: null         # a UTC time, in quotes: everything from then on is a test row
  test_share: 0.15        # otherwise, this share of the groups, newest first
  validation_share: 0.15  # of the rest
  max_groups: 1000        # the most that either share takes
  drifted_from: null      # a UTC time, in quotes: learn mostly from then on; the monitor sets it
  seed: 0

train:                     # a null here follows the profile, language and task: see docs/models.md
  profile: default         # "best" takes larger encoders, for a GPU or a patient CPU
  encoder: null            # a Hugging Face name or a folder
  revision: null           # a commit or tag of a named encoder
  layers: null             # keep this many of its layers; for an encoder that you name, null is all
  freeze: null             # word_embeddings, lower_layers (a quarter of them), encoder or nothing
  headline_features: false # also give the head counts of words, punctuation and the like
  home_city: []            # one of those features: how its name begins, as [Helsinki, Helsingi]
  max_tokens: null         # of a text
  epochs: null             # the search starts from this and the two rates
  batch_size: null         # texts per step, over all devices
  learning_rate: null      # of the encoder's top layer
  head_learning_rate: 0.001
  dropout: null            # in the encoder
  accelerator: auto        # or cpu, cuda, mps
  devices: 1               # more than one trains with DDP
  precision: auto          # or 32-true, bf16-mixed, 16-mixed
  seed: 0

tune:
  trials: 8   # per task; below 2 there is no search
  minutes: 5  # per task; the search ends at whichever budget runs out first
  workers: 1  # pods that share the trials, on Kubeflow

gate:
  approval: automatic  # "manual" holds a release until `headsmith releases approve`
  clearly: 0.99        # the share of bootstrap samples that makes a difference clear
  beats_champion: 0.8  # the share in which a challenger must have the lower log loss

monitor:
  log: .headsmith/predictions  # where `serve` records its answers: a folder, an s3:// URL, or null
  log_days: 30                 # and for how long
  window_days: 7               # a check looks at this many days,
  min_groups: 100              # or further back, until it has this many articles, tests or drafts
  false_alarms: 0.01           # the chance that a check alarms when nothing has changed
  new_labels: 200              # labelled articles or tests that a retraining waits for
  cool_down_days: 7            # between two retrainings of a task
  max_age_days: 90             # a model whose data is older is retrained, drift or not

suggest:
  chat_url: null  # an OpenAI-compatible API that gets key sentences, and writes more candidates
  chat_model: ""  # the model to ask there; a key goes in HEADSMITH_CHAT_KEY

study:                    # for `headsmith study`
  language_encoder: null  # a BERT made for the language; null knows one for de, en, fi and zh
  multilingual_encoder: google-bert/bert-base-multilingual-cased  # null leaves it out
  spacy: null             # a spaCy pipeline's name or folder, for lemmas, entities and word classes
  word_vectors: null      # a word2vec file for the key-sentence paper's model; null trains one
  sheet_headlines: 80     # on the journalists' sheet
  sheet_sections: []      # which it draws from equally; empty takes the four largest

# A folder, or the URL of an MLflow server.
registry: registry

kubeflow:                # for `headsmith run --on kubeflow`
  host: null             # the URL of Kubeflow Pipelines; inside its cluster, null finds it
  namespace: null        # your profile, where Kubeflow has many users
  experiment: headsmith
  image: null            # null is headsmith-pipeline, at this version of Headsmith
  service_account: headsmith-pipeline
  # The rest applies to the pods that tune and train.
  gpus: 0                # per pod; more than one trains with DDP
  gpu_resource: nvidia.com/gpu
  cpus: 2
  memory: 8Gi
  shared_memory: 2Gi
  node_selector: {}
  tolerations: []        # each with key, operator, value and effect
  models_volume: null    # a PersistentVolumeClaim of encoders, mounted at /models

cluster:                 # where releases are served
  namespace: null        # once set, every change of production is rolled out there
  context: null          # a kubeconfig context; null is the current one
  deployment: headsmith
  rollout_minutes: 10
