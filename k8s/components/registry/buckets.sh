# Makes whichever bucket is missing, and succeeds once all exist. Arguments go to `weed shell`.
set -eu

for bucket in headsmith-data headsmith-logs headsmith-releases; do
  echo s3.bucket.list | weed shell "$@" | grep -q "$bucket" && continue
  printf 's3.bucket.create -name %s\ns3.bucket.list\n' "$bucket" | weed shell "$@" |
    grep -q "$bucket.*size"
done
