"""PPO on stable-baselines3. Everything here but the recipes and runs needs the `train` extra."""
