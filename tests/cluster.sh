#!/usr/bin/env bash
# Runs one sweep in a single process, through GNU parallel, and on a one-node Slurm cluster that listens on
# loopback, where tasks are requeued, cancelled and warned of their time limit. All must write the same bytes.
# Usage: cluster.sh PROGRAM. Slurm's node daemon needs root.
set -euo pipefail
CLOTHSIM=$(realpath "$1")
job_script=$(realpath tools/slurm_sweep.sh)
work=$(mktemp -d)
chmod 755 "$work"
export CLOTHSIM SLURM_CONF=$work/slurm.conf
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null; wait; rm -rf "$work"' EXIT
cd "$work"

await() {
    for _ in $(seq 720); do
        if "$@" >/dev/null 2>&1; then return; fi
        sleep 0.25
    done
    echo "gave up waiting for: $*" >&2
    tail -n 20 ./*.log slurm-*.out >&2
    exit 1
}

start_cluster() {
    mungekey --create --keyfile munge.key
    munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
        --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" 2>munge.log &
    daemons+=($!)
    cat >slurm.conf <<END
ClusterName=clothsim
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=10
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/controller.pid
SlurmdPidFile=$work/node.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=2
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
END
    await test -S munge.socket
    slurmctld -D 2>controller.log &
    daemons+=($!)
    slurmd -D -N localhost 2>node.log &
    daemons+=($!)
    await is_listed sinfo --noheader --states=idle
}

is_listed() { [ -n "$("$@")" ]; }
queue_is_empty() { ! is_listed squeue --noheader; }
has_reached() { [ "$(wc -l <"slurm/$1/metrics.csv")" -gt "$2" ]; }
was_interrupted() { grep -q '"interrupted"' "slurm/$1/run.json"; }

compare() {
    for variation in alone/0*; do
        "$CLOTHSIM" diff --quiet "$variation" "$1/${variation#alone/}"
    done
    cmp alone/sweep.csv "$1/sweep.csv"
    echo "$1: the same bytes as one process"
}

echo '{"frames": 200, "wind": [{"velocity": [3, 0, 1], "turbulence": 0.4}], "output": {"formats": ["npz"]},
       "cloths": [{"grid": {"resolution": 32}, "pins": [{"select": {"side": "left"}}]}]}' >flag.json
echo '{"scene": "flag.json", "vary": {"cloths.0.material": ["cotton", "silk", "wool"]}, "samples": 2}' >sweep.json
"$CLOTHSIM" sweep sweep.json -o alone --quiet

"$CLOTHSIM" sweep sweep.json -o parallel --threads 1 --list | parallel --will-cite
"$CLOTHSIM" sweep sweep.json -o parallel | grep -c 'finished already' | grep -qx 6
compare parallel

start_cluster
job=$(sbatch --parsable --array=0-2 "$job_script" 3 sweep.json slurm)
await has_reached 00000 20
scontrol requeue "${job}_0"
await has_reached 00001 20
scancel "${job}_1"
await was_interrupted 00000
await was_interrupted 00001
await has_reached 00002 20
scancel --batch --signal=USR1 "${job}_2"
await was_interrupted 00002
await queue_is_empty
await was_interrupted 00001 # and no other shard has taken it
sbatch --quiet --array=1 "$job_script" 3 sweep.json slurm
await queue_is_empty
compare slurm
