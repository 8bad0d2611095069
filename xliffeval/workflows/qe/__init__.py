"""Quality estimation: learning and predicting 1 − HTER from source and MT."""
