"""Trained policies, which run without torch."""

from navalrogue_envs.policies.policy import POLICY_FILE, Description, Policy, load_policy, pretrained_policies

__all__ = ["POLICY_FILE", "Description", "Policy", "load_policy", "pretrained_policies"]
