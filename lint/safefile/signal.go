package safefile

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// writing is held for reading as long as a temporary file exists.
var writing sync.RWMutex

// FinishWritesOnSignal makes an interrupt wait for the writes that have begun, so that it leaves no temporary file.
// No other write begins, and the signal then ends the program as it would have.
// It costs a few threads, and so takes effect only with the first write. Call it before any.
func FinishWritesOnSignal() { beforeWriting = sync.OnceFunc(catchSignals) }

var beforeWriting = func() {}

func catchSignals() {
	signals := make(chan os.Signal, 1)
	for _, each := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(each) { // as under nohup
			signal.Notify(signals, each)
		}
	}
	go func() {
		received := <-signals
		writing.Lock()
		signal.Stop(signals)
		dieOf(received.(syscall.Signal))
	}()
}

// dieOf lets the parent see the signal: a shell stops its script only then.
func dieOf(received syscall.Signal) {
	self, err := os.FindProcess(os.Getpid())
	if err == nil && self.Signal(received) == nil {
		time.Sleep(time.Second) // the signal arrives on another thread
	}
	// Windows cannot send a signal. This is the code that a shell would show.
	os.Exit(128 + int(received))
}
