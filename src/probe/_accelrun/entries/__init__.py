"""Each entry intercepts calls in one way, describes each as a `Request`, and hands it to `dispatch`."""
