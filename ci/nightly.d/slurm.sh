#!/usr/bin/env bash
# Runs ci/slurm on a single-node Slurm of its own, and compares the merged report with that of one
# run. The cluster lives in a temporary folder, answers only to its own key, and ends with the script.
set -euo pipefail
# shellcheck source=ci/environment.sh
source "$(dirname "$0")/../environment.sh"

"$root/ci/setup" slurm
PATH=$PATH:/usr/sbin
work=$(mktemp -d)
daemons=()
finish() {
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$work"
}
trap finish EXIT
cd "$work"
chmod 755 .
mkdir state spool

mungekey --create --keyfile "$work/key"
munged --foreground --force --socket "$work/munge" --key-file "$work/key" \
  --pid-file "$work/munged.pid" --seed-file "$work/seed" 2>munged.log &
daemons+=($!)

export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=warpcheck
SlurmctldHost=$(hostname -s)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$work/munge
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=$(hostname -s) CPUs=$jobs
PartitionName=all Nodes=ALL Default=YES
CONF
for _ in {1..50}; do [[ -S munge ]] || sleep 0.1; done
slurmctld -D 2>slurmctld.log &
daemons+=($!)
slurmd -D 2>slurmd.log &
daemons+=($!)
for _ in {1..30}; do
  state=$(sinfo --noheader --format=%t 2>/dev/null) || true
  [[ $state == idle ]] && break
  sleep 1
done
if [[ $state != idle ]]; then
  say "the node did not come up"
  tail ./*.log
  exit 1
fi

export WARPCHECK=$build_dir/bin/warpcheck
check=(check --device sim --subject spmv_f64_i32 --subject tridiagonal_f64)
"$WARPCHECK" "${check[@]}" --out whole >/dev/null
"$root/ci/slurm" 4 merged "${check[@]}"
diff whole/report.json merged/report.json

WARPCHECK_CORPUS=corpus "$root/ci/slurm" 2 fuzzed fuzz --device sim --subject tridiagonal_f64 --time 2
"$WARPCHECK" fuzz --device sim --subject tridiagonal_f64 --corpus corpus --time 0
