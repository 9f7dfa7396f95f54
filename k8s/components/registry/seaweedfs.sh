# Starts SeaweedFS, which reads its identities only from a file.
set -eu

identities=$(mktemp)
cat >"$identities" <<JSON
{"identities": [
  {"name": "writer",
   "credentials": [{"accessKey": "$WRITER_KEY_ID", "secretKey": "$WRITER_KEY"}],
   "actions": ["Read:headsmith-data", "List:headsmith-data", "Write:headsmith-data",
               "Read:headsmith-logs", "List:headsmith-logs", "Write:headsmith-logs",
               "Read:headsmith-releases", "List:headsmith-releases", "Write:headsmith-releases"]},
  {"name": "reader",
   "credentials": [{"accessKey": "$READER_KEY_ID", "secretKey": "$READER_KEY"}],
   "actions": ["Read:headsmith-releases", "List:headsmith-releases"]},
  {"name": "logger",
   "credentials": [{"accessKey": "$LOGGER_KEY_ID", "secretKey": "$LOGGER_KEY"}],
   "actions": ["List:headsmith-logs", "Write:headsmith-logs"]}
]}
JSON

# The master, the filer and the volume server ask for no keys, so they stay on loopback.
exec weed server -ip=127.0.0.1 -master.telemetry=false \
  -master.volumeSizeLimitMB=1024 -volume.max=1000 -volume.preStopSeconds=0 \
  -s3 -s3.config="$identities" -s3.iam=false -s3.port.iceberg=0 "$@"
