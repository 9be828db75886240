#!/usr/bin/env bash
# Stands in for a user's launcher, such as ccache: record.sh LOG COMMAND...
log=$1
shift
echo "$*" >>"$log"
exec "$@"
