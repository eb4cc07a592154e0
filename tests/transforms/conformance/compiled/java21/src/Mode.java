package shop.web;

public enum Mode { DARK, LIGHT }
